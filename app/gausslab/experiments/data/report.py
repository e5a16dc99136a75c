"""A whole table's report: each column, the columns together, and the same for each group."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from gausslab.core.arrays import Array, Integers
from gausslab.core.checks.mardia import Mardia, mardia
from gausslab.core.checks.significance import p_text
from gausslab.core.estimates import JointFit, fit_joint
from gausslab.core.moments import Moments
from gausslab.core.progress import unwatched
from gausslab.engine.pool import Pool
from gausslab.experiments.data.column_report import (
    ASKED,
    Asked,
    ColumnReport,
    column_report,
    examine,
    table_context,
)
from gausslab.experiments.data.groups import groups_of
from gausslab.experiments.data.joint import JointSelection
from gausslab.experiments.data.selection import (
    DATA,
    Selection,
    Treated,
    Treatment,
    included,
    spaced,
    table_of,
)
from gausslab.scenario.scenario import Scenario

MARDIA_ROWS, MARDIA_COLUMNS = 20_000, 50  # its cost grows as N·D³
READS = (*DATA, "group", *ASKED, "independent", "complete_rows")  # here each applies to every column


@dataclass(frozen=True, eq=False)
class JointReport:
    names: tuple[str, ...]
    fit: JointFit
    mean_interval: Array  # (D, 2)
    mardia: Mardia
    mardia_rows: int

    @property
    def verdict(self) -> str:
        """Empty where Mardia's tests do not apply. Two tests are made, so each is held to 2.5%."""
        skewness, kurtosis = self.mardia.skewness.p, self.mardia.kurtosis.p
        if math.isnan(skewness):
            return ""
        kind = "evenly spaced" if self.mardia_rows == MARDIA_ROWS else "complete"
        some = f" on {self.mardia_rows:,} {kind} rows" if self.mardia_rows < self.fit.n else ""
        evidence = f"Mardia{some}: skewness {p_text(skewness)}, kurtosis {p_text(kurtosis)}"
        evidence += "; with two tests, each is held to 0.025"
        if min(skewness, kurtosis) < 0.025:
            return f"There is evidence against a joint Gaussian ({evidence})."
        return f"The rows are consistent with a joint Gaussian ({evidence}), which does not prove one."


@dataclass(frozen=True, eq=False)
class Report:
    """Each column on its own values, and all of them together."""

    columns: tuple[ColumnReport, ...]
    joint: JointReport
    groups: dict[str, "Report"]
    level: float
    content: float


def joint_shape(data: JointSelection) -> tuple[Mardia, int]:
    """Mardia's tests, and the number of rows that they took. They need exact values, a row each."""
    if not 2 <= len(data.names) <= MARDIA_COLUMNS or len(data) < 2 or data.obstacle:
        return Mardia(), 0
    rows = data.take(spaced(len(data), MARDIA_ROWS))
    same = len(rows) == data.fit.n and np.isfinite(data.fit.covariance_unbiased).all()
    return mardia(rows, data.fit if same else fit_joint(Moments.of(rows))), len(rows)


def joint_report(
    data: JointSelection, shape: tuple[Mardia, int], columns: Sequence[ColumnReport], level: float
) -> JointReport:
    """Bounds and dependence make a mean as much less certain here as in its column's own report."""
    ends, mean = data.fitted.mean_interval(level), data.fit.mean
    for index, column in enumerate(columns):
        own = np.array(column.intervals.mean) - column.fit.mean
        if column.textbook is None or column.fit.sd_corrected != column.fit.sd or column.fit.degenerate:
            reach = np.maximum(np.abs(own), np.abs(ends[index] - mean[index]))
            ends[index] = mean[index] + reach * [-1, 1]
        elif column.textbook.intervals.mean != column.intervals.mean:
            textbook = np.array(column.textbook.intervals.mean) - column.fit.mean
            ends[index] = mean[index] + (ends[index] - mean[index]) * own / textbook
    return JointReport(data.names, data.fit, ends, *shape)


def report(scenario: Scenario, pool: Pool) -> Report:
    table, treatment, asked = table_of(scenario), Treatment.of(scenario), Asked.of(scenario)
    treated, context = (
        tuple(Treated.of(table, name, treatment) for name in scenario.columns),
        table_context(table),
    )

    def alone(column: Treated, rows: Integers | None) -> ColumnReport:
        selection = Selection.of(column, rows)
        logarithms = selection.logarithms() if scenario.model == "lognormal" else None
        examined = examine(unwatched, table, context, selection, logarithms, scenario.independent)
        return column_report(unwatched, examined, asked, scenario.model)

    def together(rows: Integers | None) -> tuple[JointSelection, tuple[Mardia, int]]:
        data = JointSelection.of(treated, rows, scenario.complete_rows)
        return data, joint_shape(data)

    def among(rows: Integers | None, groups: dict[str, Report]) -> Report:
        tasks: list[Callable[[], Any]] = [partial(together, rows)]
        (data, shape), *columns = pool.each(tasks + [partial(alone, column, rows) for column in treated])
        joint = joint_report(data, shape, columns, asked.level)
        return Report(tuple(columns), joint, groups, asked.level, asked.content)

    groups = groups_of(table, scenario.group, scenario.excluded) if scenario.group else {}
    return among(included(table, scenario.excluded), {name: among(rows, {}) for name, rows in groups.items()})
