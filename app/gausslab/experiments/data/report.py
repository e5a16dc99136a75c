"""Fits of the user's table, and how far to trust them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gausslab.core import normality
from gausslab.core.arrays import Integers
from gausslab.core.estimates import Fit, JointFit, fit_joint
from gausslab.core.intervals import Intervals, Tolerance, intervals, share_outside, tolerance
from gausslab.core.moments import Moments
from gausslab.core.normality import Mardia, Shape
from gausslab.engine.cache import Share
from gausslab.engine.experiment import Inputs, calculation
from gausslab.engine.pool import Pool
from gausslab.errors import InputError
from gausslab.experiments.data.selection import (
    DATA,
    Selection,
    columns_named,
    first_column,
    included,
    table_of,
)
from gausslab.scenario.numerals import real_text
from gausslab.scenario.scenario import Scenario
from gausslab.tables.table import Column, Table

MAX_GROUPS = 500
MARDIA_ROWS, MARDIA_COLUMNS = 20_000, 50  # its cost grows as N·D³
NO_GROUP = "(missing)"
INTERVALS = ("level", "content", "lower_limit", "upper_limit")
READS = (*DATA, "group", *INTERVALS)  # the settings that a whole report reads


@dataclass(frozen=True, eq=False)
class ColumnReport:
    name: str
    unit: str
    fit: Fit
    intervals: Intervals
    tolerance: Tolerance
    shape: Shape
    verdict: str
    outside: tuple[float, float] | None  # the share beyond the limits: under the fit, and predictive


@dataclass(frozen=True, eq=False)
class JointReport:
    names: tuple[str, ...]
    fit: JointFit
    mardia: Mardia
    mardia_rows: int  # evenly spaced, if fewer than N

    @property
    def verdict(self) -> str:
        """Empty where Mardia's tests do not apply. Two tests are made, so each is held to 2.5%."""
        skewness, kurtosis = self.mardia.skewness.p, self.mardia.kurtosis.p
        if math.isnan(skewness):
            return ""
        some = f" on {self.mardia_rows:,} evenly spaced rows" if self.mardia_rows < self.fit.n else ""
        evidence = (
            f"Mardia{some}: skewness {normality.p_text(skewness)}, kurtosis {normality.p_text(kurtosis)}"
        )
        evidence += "; with two tests, each is held to 0.025"
        if min(skewness, kurtosis) < 0.025:
            return f"There is evidence against a joint Gaussian ({evidence})."
        return f"The rows are consistent with a joint Gaussian ({evidence}), which does not prove one."


@dataclass(frozen=True, eq=False)
class Report:
    """Each column on its own values, and all of them on the complete rows."""

    columns: tuple[ColumnReport, ...]
    joint: JointReport
    groups: dict[str, "Report"]
    level: float
    content: float


def column_report(data: Selection, scenario: Scenario, shape: Shape | None = None) -> ColumnReport:
    fit, low, high = data.fit, scenario.lower_limit, scenario.upper_limit
    shape = shape or normality.shape(data.observations.values, fit)
    limits = (-math.inf if low is None else low, math.inf if high is None else high)
    return ColumnReport(
        name=data.columns[0].name,
        unit=data.columns[0].unit,
        fit=fit,
        intervals=intervals(fit, scenario.level),
        tolerance=tolerance(fit, scenario.content, scenario.level),
        shape=shape,
        verdict=normality.verdict(shape, fit.n),
        outside=None if low is None and high is None else share_outside(fit, *limits),
    )


def joint_report(data: Selection) -> JointReport:
    if not 2 <= len(data.columns) <= MARDIA_COLUMNS or data.n < 2:
        return JointReport(data.names, data.joint, Mardia(), 0)
    rows = data.take(data.spaced(MARDIA_ROWS))
    fit = data.joint if len(rows) == data.n else fit_joint(Moments.of(rows))
    return JointReport(data.names, data.joint, normality.mardia(rows, fit), len(rows))


def groups_of(table: Table, name: str, excluded: tuple[int, ...]) -> dict[str, Integers]:
    """The rows of each group. Rows without a label form a group of their own."""
    for labels in table.labels:
        if labels.name == name:
            codes, levels = labels.codes, list(labels.levels)
            break
    else:
        values = columns_named(table, (name,))[0].values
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


def report(scenario: Scenario, pool: Pool) -> Report:
    table = table_of(scenario)
    columns = columns_named(table, scenario.columns)

    def among(rows: Integers | None, groups: dict[str, Report]) -> Report:
        def alone(column: Column) -> ColumnReport:
            return column_report(Selection.of((column,), rows), scenario)

        tasks: list[Callable[[], Any]] = [lambda: joint_report(Selection.of(columns, rows))]
        joint, *each = pool.each(tasks + [partial(alone, column) for column in columns])
        return Report(tuple(each), joint, groups, scenario.level, scenario.content)

    groups = groups_of(table, scenario.group, scenario.excluded) if scenario.group else {}
    return among(included(table, scenario.excluded), {name: among(rows, {}) for name, rows in groups.items()})


def _shape(_: Share, data: Selection) -> Shape:
    return normality.shape(data.observations.values, data.fit)


def _first_report(inputs: Inputs) -> ColumnReport:
    data = first_column(inputs)
    return column_report(data, inputs, inputs.cache.get(_shape, data))


def _group_fits(
    progress: Share, table: Table, column: str, group: str, excluded: tuple[int, ...]
) -> dict[str, Fit]:
    columns, groups, fits = columns_named(table, (column,)), groups_of(table, group, excluded), {}
    for place, (name, rows) in enumerate(groups.items()):
        progress(place / len(groups))
        fits[name] = Selection.of(columns, rows).fit
    return fits


def _groups(inputs: Inputs) -> dict[str, tuple[Fit, Intervals]]:
    table = table_of(inputs)
    if not inputs.group:
        raise InputError("Choose a column under “Group by” to compare groups side by side.")
    fits = inputs.cache.get(_group_fits, table, inputs.columns[0], inputs.group, inputs.excluded)
    return {name: (fit, intervals(fit, inputs.level)) for name, fit in fits.items()}


COLUMN_REPORT = calculation("column_report", (*DATA, *INTERVALS), _first_report)
GROUPS = calculation("groups", (*DATA, "group", "level"), _groups)
