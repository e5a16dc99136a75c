"""What the user has set for a table carries over to another reading of the same source."""

from contextlib import suppress

import numpy as np

from gausslab.errors import InputError
from gausslab.scenario.scenario import SETTINGS, Scenario


def carried_over(old: Scenario, fresh: Scenario, same_lines: bool) -> Scenario:
    """`fresh` with each of `old`'s choices that still applies.

    `same_lines` says that a line's number still means the same line, which exclusions rest on.
    """
    assert old.data and fresh.data
    names = {column.name for column in fresh.data.columns}
    columns = [name for name in old.columns if name in names] or fresh.columns
    resets = ("table", "column") if columns[0] == old.columns[0] else ("table",)
    kept = {name: getattr(old, name) for name, setting in SETTINGS.items() if setting.reset_by in resets}
    lines = old.data.lines[list(old.excluded) if same_lines else []]
    kept |= {"group": old.group, "excluded": np.flatnonzero(np.isin(fresh.data.lines, lines))}
    scenario = fresh.but(columns=columns)
    for name, value in kept.items():
        with suppress(InputError):  # it names something that this reading does not have
            scenario = scenario.but(**{name: value})
    return scenario
