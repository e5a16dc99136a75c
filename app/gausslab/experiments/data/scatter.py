"""The ticked columns together, and two of them thinned for drawing. Every point leads back to its row."""

from dataclasses import dataclass

import numpy as np

from gausslab.core.arrays import Array, Integers
from gausslab.core.checks.context import Context
from gausslab.core.checks.mardia import Mardia
from gausslab.core.progress import Progress, unwatched
from gausslab.engine.experiment import Inputs, calculation
from gausslab.errors import InputError
from gausslab.experiments.data.column_report import Asked, column_report, context_for, examine
from gausslab.experiments.data.joint import JOINT_DATA, JointSelection, all_columns
from gausslab.experiments.data.report import JointReport, joint_report, joint_shape
from gausslab.experiments.data.results import ColumnReport
from gausslab.experiments.data.selection import Selection, spaced, table_of
from gausslab.experiments.truth import IN_VIEW, origin_for, pair_of
from gausslab.tables.table import Table

_POINTS = 2_000


@dataclass(frozen=True, eq=False)
class Scatter:
    """The pair of columns in view, measured from `origin`. The points are rows with both values exact."""

    report: JointReport
    columns: tuple[ColumnReport, ...]
    pair: list[int]
    origin: Array
    rows: Integers
    points: Array  # (rows, 2)
    excluded_rows: Integers
    excluded_points: Array


def _shape(_: Progress, data: JointSelection) -> tuple[Mardia, int]:
    return joint_shape(data)


def _each_column(
    progress: Progress, table: Table, context: Context, data: JointSelection, independent: bool, level: float
) -> tuple[ColumnReport, ...]:
    reports = []
    for place, treated in enumerate(data.treated):
        progress(place / len(data.treated))
        examined = examine(unwatched, table, context, Selection.of(treated, data.among), None, independent)
        reports.append(column_report(unwatched, examined, Asked(level), "gaussian"))
    return tuple(reports)


def _drawn(_: Progress, data: JointSelection, across: int, up: int) -> Integers:
    both = ~(np.isnan(data.treated[across].column.values) | np.isnan(data.treated[up].column.values))
    rows = np.flatnonzero(both) if data.among is None else data.among[both[data.among]]
    return rows[spaced(len(rows), _POINTS)]


def _scatter(inputs: Inputs) -> Scatter:
    table, cache = table_of(inputs), inputs.cache
    if len(inputs.columns) < 2:
        raise InputError("Tick at least two columns to see them together.")
    data = all_columns(inputs)
    fit, pair = data.fit, pair_of(inputs, len(inputs.columns))
    if not fit.n:
        raise InputError(fit.note)
    columns = cache.get(_each_column, table, context_for(inputs), data, inputs.independent, inputs.level)
    report = joint_report(data, cache.get(_shape, data), columns, inputs.level)
    origin = np.array([origin_for(float(fit.mean[i]), float(fit.sd_ml[i])) for i in pair])
    rows, excluded = cache.get(_drawn, data, *pair), np.array(inputs.excluded, np.int64)
    points, left_out = (
        np.array([data.treated[i].column.values[each] for i in pair]).T - origin for each in (rows, excluded)
    )
    return Scatter(report, columns, pair, origin, rows, points, excluded, left_out)


SCATTER = calculation("scatter", (*JOINT_DATA, *IN_VIEW, "independent", "level"), _scatter)
