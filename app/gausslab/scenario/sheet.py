"""What editing the sheet does to a scenario. Each gives the changed scenario; rows go by their keys."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import numpy as np

from gausslab.errors import InputError
from gausslab.scenario.parameters import Role
from gausslab.scenario.scenario import PARAMETERS, Scenario
from gausslab.tables.cells import cell_text, read_cell, read_label, unit_in
from gausslab.tables.conditions import ALWAYS_LINE, joined, matching, no_match, parse_condition
from gausslab.tables.editing import key_of
from gausslab.tables.table import Column, Labels, Table

ROW = ""  # in place of a column's name: the whole row
Target = tuple[int, str]  # a row's key, and a column's name or ROW
_ROLES = [name for name, parameter in PARAMETERS.items() if isinstance(parameter, Role)]


def as_read(scenario: Scenario) -> Table:
    if scenario.data is None:
        raise InputError("Open a file, or start a new sheet.")
    return scenario.data


def originals(scenario: Scenario) -> dict[str, Column | Labels]:
    """The columns as they were read, by their present names."""
    new = dict(scenario.renamed)
    return {new.get(name, name): entry for name, entry in as_read(scenario).named.items()}


def original_text(entry: Column | Labels | None, key: int) -> str:
    return "" if entry is None or key < 0 else cell_text(entry, key)


def exclusions(scenario: Scenario) -> dict[Target, str]:
    """Every excluded row and cell, with its reason or ""."""
    reasons = {(key, name): reason for key, name, reason in scenario.reasons}
    targets = (*((key, ROW) for key in scenario.excluded), *scenario.excluded_cells)
    return {target: reasons.get(target, "") for target in targets}


def with_cells(scenario: Scenario, typed: Mapping[Target, str], decimal: str = ".") -> Scenario:
    """Reads the texts as a file's cells. One that restores the file's own value is no longer an edit."""
    cells = {(key, name): text for key, name, text in scenario.cells}
    table, before, units = scenario.table, originals(scenario), dict(scenario.units)
    for (key, name), text in typed.items():
        entry = _entry(table, name)
        if isinstance(entry, Labels):
            cells[key, name] = read_label(text)
        else:
            cells[key, name] = read_cell(text, decimal).text
            own, unit = units.get(name, entry.unit), unit_in(text)
            if unit and own and unit != own:
                raise InputError(f"{name} is in {own}, not in {unit}.")
            units |= {name: unit} if unit and not own else {}
        if cells[key, name] == original_text(before.get(name), key):
            del cells[key, name]
    return _with_cells(scenario, cells, units=list(units.items()))


def with_excluded(scenario: Scenario, targets: Iterable[Target], reason: str = "") -> Scenario:
    """Without a reason, whatever is excluded already keeps its own."""
    excluded, reason = exclusions(scenario), " ".join(reason.split())
    excluded |= {target: reason or excluded.get(target, "") for target in targets}
    return scenario.but(**_as_settings(excluded))


def with_restored(scenario: Scenario, targets: Collection[Target] | None = None) -> Scenario:
    """Brings back these rows and cells, or all."""
    gone = exclusions(scenario).keys() if targets is None else set(targets)
    return scenario.but(**_as_settings({t: why for t, why in exclusions(scenario).items() if t not in gone}))


def without_places(scenario: Scenario, places: Iterable[int]) -> Scenario:
    """Excludes rows of the edited table."""
    return with_excluded(scenario, [(key_of(as_read(scenario), int(place)), ROW) for place in places])


def without_lines(scenario: Scenario, lines: Collection[int]) -> Scenario:
    """Excludes the rows in these lines of the file."""
    table = scenario.table
    places = np.flatnonzero(np.isin(table.lines, list(lines)))
    if strays := sorted(set(lines) - set(table.lines[places].tolist())):
        ends = f" Its rows are in lines {table.lines[0]} to {table.lines[-1]}." if len(table.lines) else ""
        raise InputError(f"{table.name} has no row in line {strays[0]} to exclude.{ends}")
    return without_places(scenario, places)


def with_condition(scenario: Scenario, text: str) -> Scenario:
    """Refuses a condition that would leave no row."""
    table = scenario.table
    added = [parse_condition(part, table.named).text for part in joined(text, table.named)]
    changed = scenario.but(where=[*dict.fromkeys([*scenario.where, *added])])
    if not matching(table, changed.where).any():
        raise no_match(table, changed.where)
    return changed


def with_column(scenario: Scenario, name: str, kind: str) -> Scenario:
    name = _tidy(name)
    return scenario.but(added=[*scenario.added, (name, kind)], where=_conditions(scenario, "", name))


def without_column(scenario: Scenario, name: str) -> Scenario:
    """Only an added column can go."""
    table, columns = scenario.table, [each for each in scenario.columns if each != name]
    others = [column.name for column in table.columns if column.name != name]
    return _with_cells(
        scenario,
        {(key, column): text for key, column, text in scenario.cells if column != name},
        {target: why for target, why in exclusions(scenario).items() if target[1] != name},
        added=[each for each in scenario.added if each[0] != name],
        units=[each for each in scenario.units if each[0] != name],
        where=[text for text in scenario.where if parse_condition(text, table.named).name != name],
        columns=columns or others[:1],
        set_aside=[each for each in scenario.set_aside if name not in (each[0], each[2])],
        **{setting: "" for setting in ("group", *_ROLES) if getattr(scenario, setting) == name},
    )


def with_name(scenario: Scenario, old: str, new: str) -> Scenario:
    """Every setting that names the column follows it."""
    new = _tidy(new)
    _entry(scenario.table, old)

    def follow(name: Any) -> Any:
        return new if name == old else name

    present = {entry.name: follow(name) for name, entry in originals(scenario).items()}
    return scenario.but(
        renamed=[(read, name) for read, name in present.items() if name != read],
        added=[(follow(name), kind) for name, kind in scenario.added],
        units=[(follow(name), unit) for name, unit in scenario.units],
        cells=[(key, follow(name), text) for key, name, text in scenario.cells],
        where=_conditions(scenario, old, new),
        columns=[follow(name) for name in scenario.columns],
        set_aside=[(follow(c), s, follow(v) if s in _ROLES else v) for c, s, v in scenario.set_aside],
        **_as_settings({(key, follow(name)): why for (key, name), why in exclusions(scenario).items()}),
        **{setting: follow(getattr(scenario, setting)) for setting in ("group", *_ROLES)},
    )


def with_unit(scenario: Scenario, name: str, unit: str) -> Scenario:
    units, before = dict(scenario.units) | {name: " ".join(unit.split())}, originals(scenario).get(name)
    if units[name] == (before.unit if isinstance(before, Column) else ""):
        del units[name]
    return scenario.but(units=list(units.items()))


def without_typed_rows(scenario: Scenario, keys: Collection[int]) -> Scenario:
    """The typed rows below them move up. A row that was read can only be excluded."""
    gone = {key for key in keys if key < 0}
    return scenario.but(
        **renumbered(scenario, lambda key: None if key in gone else key + sum(key < each for each in gone))
    )


def renumbered(
    scenario: Scenario, new_key: Callable[[int], int | None], names: Collection[str] | None = None
) -> dict[str, Any]:
    """The settings that name rows, without those that have no new key or whose column is not in `names`."""

    def moved(entries: Mapping[Target, str]) -> dict[Target, str]:
        kept = ((new_key(key), name, text) for (key, name), text in entries.items())
        return {
            (key, name): text
            for key, name, text in kept
            if key is not None and (names is None or name == ROW or name in names)
        }

    cells = moved({(key, name): text for key, name, text in scenario.cells})
    return _row_settings(cells, moved(exclusions(scenario)))


def _with_cells(
    scenario: Scenario, cells: Mapping[Target, str], excluded: Mapping[Target, str] | None = None, **more: Any
) -> Scenario:
    return scenario.but(
        **_row_settings(cells, exclusions(scenario) if excluded is None else excluded), **more
    )


def _row_settings(cells: Mapping[Target, str], excluded: Mapping[Target, str]) -> dict[str, Any]:
    """Typed rows end with the last that holds something, and no exclusion may outlast its row."""
    last = min([0, *(key for key, _ in cells)])
    settings = _as_settings({target: why for target, why in excluded.items() if target[0] >= last})
    return settings | {"cells": [(*target, text) for target, text in cells.items()]}


def _as_settings(excluded: Mapping[Target, str]) -> dict[str, Any]:
    return {
        "excluded": sorted(key for key, name in excluded if name == ROW),
        "excluded_cells": sorted(target for target in excluded if target[1] != ROW),
        "reasons": sorted((*target, reason) for target, reason in excluded.items() if reason),
    }


def _conditions(scenario: Scenario, old: str, new: str) -> list[str]:
    """After the column `old` becomes `new`. One on line numbers stays so, though a column is called line."""
    conditions = [parse_condition(text, scenario.table.named) for text in scenario.where]
    names = {new: ALWAYS_LINE, old: new}
    return [each._replace(name=names.get(each.name, each.name)).text for each in conditions]


def _entry(table: Table, name: str) -> Column | Labels:
    if name not in table.named:
        raise InputError(f"{table.name} has no column {name[:40]!r}.")
    return table.named[name]


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if name in ("none", ALWAYS_LINE):
        raise InputError(f"“{name}” has a meaning of its own in the settings, so choose another name.")
    return name
