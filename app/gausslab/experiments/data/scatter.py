"""Two of the user's columns, thinned for drawing. Every point leads back to its row."""

from dataclasses import dataclass

import numpy as np

from gausslab.core.arrays import Array, Integers
from gausslab.engine.cache import Share
from gausslab.engine.experiment import Inputs, calculation
from gausslab.errors import InputError
from gausslab.experiments.data.report import JointReport, joint_report
from gausslab.experiments.data.selection import DATA, Selection, all_columns
from gausslab.experiments.truth import IN_VIEW, origin_for, pair_of

_POINTS = 2_000


@dataclass(frozen=True, eq=False)
class Scatter:
    """The pair of columns in view, measured from `origin`."""

    report: JointReport
    pair: list[int]
    origin: Array
    rows: Integers
    points: Array  # (rows, 2)
    excluded_rows: Integers
    excluded_points: Array


def _joint_report(_: Share, data: Selection) -> JointReport:
    return joint_report(data)


def _scatter(inputs: Inputs) -> Scatter:
    data = all_columns(inputs)
    if len(data.columns) < 2:
        raise InputError("Tick at least two columns to see them together.")
    if not data.n:
        raise InputError(data.joint.note)
    fit, pair = data.joint, pair_of(inputs, len(data.columns))
    origin = np.array([origin_for(float(fit.mean[i]), float(fit.sd_ml[i])) for i in pair])
    rows, excluded = data.table_rows(data.spaced(_POINTS)), np.array(inputs.excluded, np.int64)
    points, left_out = (
        np.array([data.columns[i].values[r] for i in pair]).T - origin for r in (rows, excluded)
    )
    return Scatter(inputs.cache.get(_joint_report, data), pair, origin, rows, points, excluded, left_out)


SCATTER = calculation("scatter", (*DATA, *IN_VIEW), _scatter)
