"""The first column in groups of rows, each with its own fit."""

from typing import NamedTuple

import numpy as np

from gausslab.core.arrays import Integers
from gausslab.core.checks.context import Context
from gausslab.core.estimates import Fit
from gausslab.core.intervals import Intervals
from gausslab.core.progress import Progress, unwatched
from gausslab.engine.experiment import Inputs, calculation
from gausslab.errors import InputError
from gausslab.experiments.data.column_report import (
    Asked,
    ColumnReport,
    Examined,
    column_report,
    context_for,
    examine,
)
from gausslab.experiments.data.selection import DATA, Selection, Treated, Treatment, table_of
from gausslab.scenario.numerals import real_text
from gausslab.tables.table import Table

MAX_GROUPS = 500
NO_GROUP = "(missing)"


class Group(NamedTuple):
    """Under the lognormal model, all is of the logarithms."""

    fit: Fit
    intervals: Intervals
    report: ColumnReport


def groups_of(table: Table, name: str, excluded: tuple[int, ...]) -> dict[str, Integers]:
    """The rows of each group. Rows without a label form a group of their own."""
    for labels in table.labels:
        if labels.name == name:
            codes, levels = labels.codes, list(labels.levels)
            break
    else:
        values = next(column.values for column in table.columns if column.name == name)
        distinct = np.unique(values[~np.isnan(values)])
        levels = [real_text(value) for value in distinct[: MAX_GROUPS + 1].tolist()]
        codes = np.where(np.isnan(values), -1, np.searchsorted(distinct, values)).astype(np.int32)
    if len(levels) > MAX_GROUPS:
        raise InputError(f"{name} has more than {MAX_GROUPS} different values, too many to group by.")
    codes = np.where(codes < 0, len(levels), codes).astype(np.int16)
    codes[list(excluded)] = len(levels) + 1
    parts = np.split(np.argsort(codes, kind="stable"), np.bincount(codes, minlength=len(levels) + 1).cumsum())
    no_group = NO_GROUP if NO_GROUP not in levels else f"(no {name})"
    return {level: rows for level, rows in zip([*levels, no_group], parts, strict=False) if len(rows)}


def _examine_groups(
    progress: Progress,
    table: Table,
    context: Context,
    names: tuple[str, str],
    treatment: Treatment,
    excluded: tuple[int, ...],
    model: str,
    independent: bool,
) -> tuple[tuple[str, Examined], ...]:
    """`names` are those of the column, and of the one that groups it."""
    treated, groups, examined = (
        Treated.of(table, names[0], treatment),
        groups_of(table, names[1], excluded),
        [],
    )
    for place, (name, rows) in enumerate(groups.items()):
        progress(place / len(groups))
        selection = Selection.of(treated, rows)
        logarithms = selection.logarithms() if model == "lognormal" else None
        examined.append((name, examine(unwatched, table, context, selection, logarithms, independent)))
    return tuple(examined)


def _report_groups(
    progress: Progress, examined: tuple[tuple[str, Examined], ...], level: float, model: str
) -> dict[str, Group]:
    groups = {}
    for place, (name, each) in enumerate(examined):
        progress(place / len(examined))
        report = column_report(unwatched, each, Asked(level), model)
        fitted = report.model.of_logarithms if report.model else report
        groups[name] = Group(fitted.fit, fitted.intervals, report)
    return groups


def _groups(inputs: Inputs) -> dict[str, Group]:
    table = table_of(inputs)
    if not inputs.group:
        raise InputError("Choose a column under “Group by” to compare groups side by side.")
    examined = inputs.cache.get(
        _examine_groups,
        table,
        context_for(inputs),
        (inputs.columns[0], inputs.group),
        Treatment.of(inputs),
        inputs.excluded,
        inputs.model,
        inputs.independent,
    )
    return inputs.cache.get(_report_groups, examined, inputs.level, inputs.model)


GROUPS = calculation("groups", (*DATA, "independent", "group", "level"), _groups)
