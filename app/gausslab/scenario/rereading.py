"""What the user has set for a table carries over to another reading of it, or to the next such file."""

from contextlib import suppress

import numpy as np

from gausslab.errors import InputError
from gausslab.scenario.scenario import SETTINGS, Scenario
from gausslab.tables.table import Table


def is_alike(old: Table, new: Table) -> bool:
    """Whether both files give the same names to their columns."""
    return bool(old.options.header and new.options.header) and old.named.keys() == new.named.keys()


def carried_over(old: Scenario, fresh: Scenario, same_lines: bool) -> Scenario:
    """`fresh` with each of `old`'s choices that still applies.

    `same_lines` says that a line's number still means the same line, which exclusions rest on.
    """
    assert old.data and fresh.data
    names = {column.name for column in fresh.data.columns} | {labels.name for labels in fresh.data.labels}
    scenario = _with_those_that_apply(fresh, {"columns": [name for name in old.columns if name in names]})
    resets = ("table", "column") if scenario.columns[0] == old.columns[0] else ("table",)
    kept = {name: getattr(old, name) for name, setting in SETTINGS.items() if setting.reset_by in resets}
    lines = old.data.lines[list(old.excluded) if same_lines else []]
    excluded = np.flatnonzero(np.isin(fresh.data.lines, lines))
    return _with_those_that_apply(scenario, kept | {"group": old.group, "excluded": excluded})


def _with_those_that_apply(scenario: Scenario, settings: dict[str, object]) -> Scenario:
    for name, value in settings.items():
        with suppress(InputError):  # it names something that this reading does not have
            scenario = scenario.but(**{name: value})
    return scenario
