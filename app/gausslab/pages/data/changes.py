"""The account of all that the user has changed in a table, or left out of its fits."""

from gausslab.pages.content import Grid
from gausslab.scenario.scenario import Scenario
from gausslab.scenario.sheet import ROW, as_read, exclusions, original_text, originals
from gausslab.tables.conditions import matching, parse_condition
from gausslab.tables.editing import place_of
from gausslab.tables.table import Column

HEADER = ("Change", "Line", "Column", "Was", "Is", "Reason")
_EMPTY, _SHOWN = "empty", 4  # an excluded row gives its value in this many of the fitted columns


def changes(scenario: Scenario) -> Grid:
    """Every cell is text; an exclusion has its value under Was. Without changes or data there are no rows.

    A sheet that was typed from nothing has only conditions and exclusions, since the rest is the data.
    """
    if scenario.data is None:
        return Grid(HEADER, [])
    edits = [*_cells(scenario), *_columns(scenario)] if len(scenario.data.lines) else []
    return Grid(HEADER, [*_conditions(scenario), *_exclusions(scenario), *edits])


def excluded_cells_among_missing(scenario: Scenario) -> int:
    """How many of the first column's missing values are cells that the user has excluded."""
    name, rows = scenario.columns[0], set(scenario.excluded)
    keys = [key for key, column in scenario.excluded_cells if column == name and key not in rows]
    if keys and scenario.where:
        places = [place_of(as_read(scenario), key) for key in keys]
        return int(matching(scenario.table, scenario.where)[places].sum())
    return len(keys)


def _line(scenario: Scenario, key: int) -> str:
    return str(scenario.table.lines[place_of(as_read(scenario), key)])


def _conditions(scenario: Scenario) -> list[tuple[str, ...]]:
    conditions = (parse_condition(text, scenario.table.named) for text in scenario.where)
    return [("Only rows where", "", each.name, "", " ".join(each).strip(), "") for each in conditions]


def _exclusions(scenario: Scenario) -> list[tuple[str, ...]]:
    typed, before = {(key, name): text for key, name, text in scenario.cells}, originals(scenario)
    excluded, table, rows = exclusions(scenario), as_read(scenario), list[tuple[str, ...]]()
    for key, column in sorted(excluded, key=lambda target: (place_of(table, target[0]), target[1])):
        names = scenario.columns[:_SHOWN] if column == ROW else (column,)
        values = (typed.get((key, name), original_text(before.get(name), key)) or _EMPTY for name in names)
        what = "Excluded row" if column == ROW else "Excluded cell"
        rows.append(
            (what, _line(scenario, key), "; ".join(names), "; ".join(values), "", excluded[key, column])
        )
    return rows


def _cells(scenario: Scenario) -> list[tuple[str, ...]]:
    before, table, rows = originals(scenario), as_read(scenario), list[tuple[str, ...]]()
    for key, name, text in sorted(scenario.cells, key=lambda cell: place_of(table, cell[0])):
        is_new = key < 0 or name not in before
        was = "" if is_new else original_text(before[name], key) or _EMPTY
        rows.append(("Typed" if is_new else "Edited", _line(scenario, key), name, was, text or _EMPTY, ""))
    return rows


def _columns(scenario: Scenario) -> list[tuple[str, ...]]:
    units = {name: entry.unit for name, entry in originals(scenario).items() if isinstance(entry, Column)}
    return [
        *(("Renamed", "", name, read, name, "") for read, name in scenario.renamed),
        *(("Added column", "", name, "", kind, "") for name, kind in scenario.added),
        *(("Unit", "", name, units.get(name, ""), unit, "") for name, unit in scenario.units),
    ]
