"""What the user has set for a table carries over to another reading of it, or to the next such file."""

from contextlib import suppress

import numpy as np

from gausslab.errors import InputError
from gausslab.scenario import sheet
from gausslab.scenario.scenario import SETTINGS, Scenario
from gausslab.tables.conditions import parse_condition
from gausslab.tables.editing import EDITS
from gausslab.tables.table import FREE_LIST, NO_LIMITS, Column, Table

_OF_THE_SHEET = (*EDITS, "excluded", "reasons", "where")
_LIMITS = ("lower_limit", "upper_limit")


def is_alike(old: Table, new: Table) -> bool:
    """Whether both files give the same names to their columns."""
    return bool(old.options.header and new.options.header) and old.named.keys() == new.named.keys()


def carried_over(old: Scenario, fresh: Scenario, same_lines: bool) -> Scenario:
    """`fresh` with each of `old`'s choices that still applies.

    `same_lines` says that a line's number still means the same line, which exclusions and edits rest on.
    """
    assert old.data and fresh.data
    same_lines &= _numbering(old.data) == _numbering(fresh.data)
    scenario = _with_the_sheet(old, fresh, same_lines)
    columns = [name for name in old.columns if name in scenario.table.named]
    scenario = _with_those_that_apply(scenario, {"columns": columns})
    resets = ("table", "column") if scenario.columns[0] == old.columns[0] else ("table",)
    kept = [name for name, each in SETTINGS.items() if each.reset_by in resets and name not in _OF_THE_SHEET]
    scenario = _with_those_that_apply(scenario, {name: getattr(old, name) for name in (*kept, "group")})
    return _with_its_own_limits(old.table, scenario)


def _with_its_own_limits(before: Table, scenario: Scenario) -> Scenario:
    """A column that went by the earlier file's limits goes by this file's, if it states any."""
    aside = {(column, setting): value for column, setting, value in scenario.set_aside}
    first = {(scenario.columns[0], side): getattr(scenario, side) for side in _LIMITS}
    used = aside | first
    for column in scenario.table.columns:
        was, keys = before.named.get(column.name), [(column.name, side) for side in _LIMITS]
        if isinstance(was, Column) and tuple(map(used.get, keys)) == was.limits != NO_LIMITS != column.limits:
            used |= zip(keys, column.limits, strict=True)
    return scenario.but(
        **{side: used[column, side] for column, side in first},
        set_aside=[(*key, value) for key, value in used.items() if key not in first],
    )


def _with_the_sheet(old: Scenario, fresh: Scenario, same_lines: bool) -> Scenario:
    """Names, units and conditions belong to the columns; all else belongs to these very rows."""
    before, after = sheet.as_read(old), sheet.as_read(fresh)
    scenario = _with_the_names(old, fresh)
    for name, kind in old.added if same_lines else ():
        with suppress(InputError):
            scenario = sheet.with_column(scenario, name, kind)
    # The same name may stand for another column once the lines are split in another way.
    split_alike = before.options.separator == after.options.separator or is_alike(before, after)
    was, now = old.table.named, scenario.table.named
    read_as = [
        {name: entry.name for name, entry in sheet.originals(each).items()} for each in (old, scenario)
    ]
    names = {n for n in was if type(was[n]) is type(now.get(n)) and read_as[0].get(n) == read_as[1].get(n)}
    scenario = scenario.but(units=[(name, unit) for name, unit in old.units if name in names])
    if same_lines:
        editable = names if split_alike else names & dict(old.added).keys()
        scenario = scenario.but(**sheet.renumbered(old, lambda key: _same_row(before, after, key), editable))
    for text in old.where:
        if same_lines or parse_condition(text, was).name in was:
            scenario = _with_those_that_apply(scenario, {"where": [*scenario.where, text]})
    return scenario


def _with_the_names(old: Scenario, fresh: Scenario) -> Scenario:
    """All at once, since two columns may have swapped names."""
    new = {read: name for read, name in old.renamed if read in fresh.table.named}
    columns = [new.get(name, name) for name in fresh.columns]
    with suppress(InputError):  # this reading has a column of its own by one of those names
        return fresh.but(renamed=list(new.items()), columns=columns, group=new.get(fresh.group, fresh.group))
    return fresh


def _same_row(before: Table, after: Table, key: int) -> int | None:
    if key < 0:
        return key
    row = int(np.searchsorted(after.lines, before.lines[key]))
    return row if row < len(after.lines) and after.lines[row] == before.lines[key] else None


def _numbering(table: Table) -> tuple[bool, bool]:
    """A list numbers its values, and a transposed table its columns, in place of lines."""
    return table.options.separator == FREE_LIST, bool(table.options.transpose)


def _with_those_that_apply(scenario: Scenario, settings: dict[str, object]) -> Scenario:
    for name, value in settings.items():
        with suppress(InputError):  # it names something that this reading does not have
            scenario = scenario.but(**{name: value})
    return scenario
