"""What becomes of a scenario when its table gives way to a later one from the same source."""

import numpy as np
from numpy.typing import NDArray

from gausslab.scenario.scenario import SETTINGS, Scenario
from gausslab.tables.table import FREE_LIST, Column, Table

_WORK = [name for name, setting in SETTINGS.items() if setting.work and setting.reset_by]


def starts_with(new: Table, old: Table) -> bool:
    """Whether each of the old table's rows is still in its place. Both must count the same file's lines."""
    return np.array_equal(new.lines[: len(old.lines)], old.lines)


def counts_alike(old: Table, new: Table) -> bool:
    """The lines of a list, or of a transposed table, are not those of its file."""
    shapes = {
        (each.options.separator == FREE_LIST, bool(each.options.transpose), each.options.sheet)
        for each in (old, new)
    }
    return len(shapes) == 1


def has_same_readings(scenario: Scenario, new: Table) -> bool:
    """Whether `new` starts with the readings of the scenario's table, though its file may be another.

    The last row may have been read half-written, so it may differ unless some work is about it.
    """
    old = scenario.data
    assert old
    rows = len(old.lines)
    rows -= rows > 1 and rows - 1 not in _rows_with_work(scenario)
    if not (counts_alike(old, new) and np.array_equal(old.lines[:rows], new.lines[:rows])):
        return False
    return all(
        isinstance(later := new.named.get(column.name), Column)
        and _same(column.observations.low[:rows], later.observations.low[:rows])
        and _same(column.observations.upper[:rows], later.observations.upper[:rows])
        for column in old.columns
    )


def keeps_work(before: Scenario, after: Scenario) -> bool:
    """Whether every exclusion, and whatever else was done to the table, has found its row again."""
    return all(len(getattr(before, name)) == len(getattr(after, name)) for name in _WORK)


def _rows_with_work(scenario: Scenario) -> set[object]:
    """An entry that is about a row is that row, or starts with it."""
    entries = (entry for name in _WORK for entry in getattr(scenario, name))
    return {entry[0] if isinstance(entry, tuple) else entry for entry in entries}


def _same(old: NDArray[np.float64], new: NDArray[np.float64]) -> bool:
    return np.array_equal(old, new) or np.array_equal(old, new, equal_nan=True)  # the first is far quicker
