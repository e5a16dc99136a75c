"""The public functions. They give the same digits as the window and the command line, and import no Qt."""

import os
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gausslab.core.bounds.censored import Censored
from gausslab.core.bounds.intervals import profile_intervals
from gausslab.core.estimates import Fit, JointFit, fit_joint, fit_one
from gausslab.core.intervals import Intervals, intervals
from gausslab.core.moments import Moments, as_rows
from gausslab.core.observations import Observations
from gausslab.core.uncertain import Combined, combine
from gausslab.engine.experiment import Watcher, finish
from gausslab.engine.pool import one_blas_thread, open_pool
from gausslab.errors import InputError
from gausslab.experiments.commands import COMMANDS, refuse_others
from gausslab.experiments.data import report as reports
from gausslab.experiments.data.column_report import Bounds
from gausslab.experiments.data.selection import Treatment
from gausslab.experiments.multivariate.covariance import COVARIANCE, AverageCovariance
from gausslab.experiments.one_sample.convergence import CONVERGENCE, Convergence
from gausslab.experiments.repeated.bias import MAX_N, Bias, bias_up_to
from gausslab.experiments.sequential.traces import ENSEMBLE, Sequential
from gausslab.scenario import storage
from gausslab.scenario.fingerprint import fingerprint as fingerprint
from gausslab.scenario.parameters import Count
from gausslab.scenario.scenario import Scenario
from gausslab.tables.roles import default_columns, fittable, settled_by
from gausslab.tables.table import ReadOptions, Table

MAX_ROWS = 100_000
_STOP = Count("stop_at", "", 0, 10**11)


@dataclass(frozen=True)
class ObservedFit(Fit):
    """A fit of Observations, with 95% intervals that take them as independent and Gaussian."""

    _: KW_ONLY
    censored: Bounds
    intervals: Intervals
    combined: Combined | None  # from stated uncertainties


def fit(observations: ArrayLike | Moments | Observations) -> Fit | JointFit:
    """Fits a Gaussian: a Fit for shape (N,) or for Observations, a JointFit for (N, D).

    Rows that hold NaN or infinity are left out, counted in `missing` and named in `note`.
    """
    if isinstance(observations, Observations):
        with one_blas_thread(), np.errstate(all="ignore"):
            return _fit_observations(observations.checked())
    if isinstance(observations, Moments):
        return fit_one(observations) if observations.dim == 1 else fit_joint(observations)
    rows, left_out = as_rows(observations), np.empty(0, np.intp)
    with one_blas_thread():
        try:
            moments = Moments.of(rows)
        except InputError:  # looking for such rows first would double the time of a clean fit
            finite = np.isfinite(rows).all(axis=1)
            moments, left_out = Moments.of(rows[finite]), np.flatnonzero(~finite)
        result = fit_one(moments) if np.ndim(observations) == 1 else fit_joint(moments)
    if not len(left_out):
        return result
    named = ", ".join(map(str, left_out[:10])) + (", …" if len(left_out) > 10 else "")
    return replace(
        result, missing=len(left_out), note=f"Left out as not finite: index {named}. {result.note}".strip()
    )


def _fit_observations(observations: Observations) -> ObservedFit:
    censored = Censored.of(observations)
    bounds = Bounds(censored.below, censored.above, censored.between)
    return ObservedFit(
        **vars(censored.fit),
        censored=bounds,
        intervals=intervals(censored.fit) if bounds == Bounds() else profile_intervals(censored),
        combined=None if observations.uncertainty is None else combine(observations),
    )


def read_table(source: str | os.PathLike[str] | bytes, **options: Any) -> Table:
    """Reads a data file. Options: sheet, encoding, separator, decimal, header, first_row and last_row."""
    from gausslab.tables.reading import reader  # pandas is slow to import

    refuse_others(options, list(vars(ReadOptions())))
    return reader.read_table(source if isinstance(source, bytes) else Path(source), ReadOptions(**options))


def report(table: Table, **settings: Any) -> reports.Report:
    """Fits, intervals and findings for a table's `columns` (all that hold measured numbers by default)."""
    if not isinstance(table, Table):
        raise InputError("The data must be a table, as read_table gives.")
    refuse_others(settings, [name for name in reports.READS if name != "data"])
    columns = settings.pop("columns", None)
    scenario = Scenario().but(data=table, columns=columns or fittable(table)[:1], **settings)
    if columns and not scenario.count:
        scenario = scenario.but(**settled_by(table, scenario.columns))
    if not columns:
        every = default_columns(table, Treatment.of(scenario).roles)
        scenario = scenario.but(columns=[name for name in every if name != scenario.group])
    with open_pool() as pool, np.errstate(all="ignore"):
        return reports.report(scenario, pool)


def load_scenario(path: str | os.PathLike[str]) -> Scenario:
    return storage.load(Path(path)).scenario


def save_scenario(scenario: Scenario, path: str | os.PathLike[str]) -> None:
    storage.save(storage.Saved(scenario), Path(path))


def run(name: str, scenario: Scenario, *, threads: int | None = None, stop_at: int | None = None) -> Any:
    """The last snapshot of one of the window's experiments, or the one after `stop_at` items."""
    from gausslab.pages.catalogue import EXPERIMENTS

    if name not in EXPERIMENTS:
        raise InputError(f"There is no experiment {name!r}. Choose from {', '.join(EXPERIMENTS)}.")
    stop_at = stop_at if stop_at is None else _STOP.checked(stop_at)
    return finish(EXPERIMENTS[name], scenario, threads, stop_at=stop_at)


def bias(
    *, max_n: int | None = None, threads: int | None = None, progress: Watcher | None = None, **settings: Any
) -> Bias:
    """Averages the estimators over `repeats` samples of size `n`, or of every size from `n` to `max_n`."""
    scenario = COMMANDS["bias"].scenario(settings)
    n = scenario.n
    end = n if max_n is None else MAX_N.checked(max_n)
    if not n <= end < n + MAX_ROWS:
        raise InputError(f"The largest N must be from N = {n:,} to {n + MAX_ROWS - 1:,}, not {end:,}.")
    return finish(bias_up_to(end), scenario, threads, progress)


def converge(*, threads: int | None = None, progress: Watcher | None = None, **settings: Any) -> Convergence:
    """Follows one stream to `max_n` observations."""
    return finish(CONVERGENCE, COMMANDS["converge"].scenario(settings), threads, progress)


def sequential(*, threads: int | None = None, progress: Watcher | None = None, **settings: Any) -> Sequential:
    """Running ML and Robbins–Monro over `n` observations: by default one run, with gain 1/n."""
    return finish(ENSEMBLE, COMMANDS["sequential"].scenario(settings), threads, progress)


def multivariate(
    *, threads: int | None = None, progress: Watcher | None = None, **settings: Any
) -> AverageCovariance:
    """Averages the covariance estimates over `repeats` samples of size `n` in `dim` dimensions."""
    typed = {"structure": "typed"} if "covariance" in settings else {}
    scenario = COMMANDS["multivariate"].scenario(typed | settings)
    if typed or scenario.structure == "typed":
        fixed = {"dim": len(scenario.covariance), "structure": "typed"}
        for name in (*fixed, "correlation", "variance", "second_variance"):
            if name in settings and settings[name] != fixed.get(name):
                raise InputError(f"A typed covariance matrix sets the {name} too, so leave that out.")
    return finish(COVARIANCE, scenario, threads, progress)
