"""Fits of numbers in memory."""

from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from gausslab.core.bounds.censored import Censored
from gausslab.core.bounds.intervals import profile_intervals
from gausslab.core.estimates import Fit, JointFit, column_names, fit_joint, fit_one
from gausslab.core.intervals import Intervals, intervals
from gausslab.core.moments import Moments, as_rows
from gausslab.core.observations import Observations
from gausslab.core.uncertain import Combined, combine
from gausslab.engine.pool import one_blas_thread
from gausslab.errors import InputError
from gausslab.experiments.data.results import Bounds
from gausslab.tables.frames import is_pandas, numbers_of
from gausslab.tabular import Record, Tabular

_ESTIMATES = ("n", "mean", "variance_ml", "variance_unbiased", "sd_ml", "sd_corrected", "log_likelihood")


@dataclass(frozen=True, repr=False)
class NamedFit(Tabular, Fit):
    name: str = ""

    def records(self) -> list[Record]:
        return [{name: getattr(self, name) for name in ("name", *_ESTIMATES) if name != "name" or self.name}]

    def _remark(self) -> str:
        return self.note


@dataclass(frozen=True, repr=False)
class ObservedFit(NamedFit):
    """A fit of Observations, with 95% intervals that take them as independent and Gaussian."""

    _: KW_ONLY
    censored: Bounds
    intervals: Intervals
    combined: Combined | None  # from stated uncertainties


@dataclass(frozen=True, eq=False, repr=False)
class NamedJointFit(Tabular, JointFit):
    names: tuple[str, ...] = ()

    def records(self) -> dict[str, object]:
        """A row for each variable, with its row of the ML covariance."""
        names = column_names(self.names, len(self.mean))
        columns = {"name": names, "n": self.n, "mean": self.mean, "sd_ml": self.sd_ml}
        return columns | {f"cov {name}": row for name, row in zip(names, self.covariance_ml, strict=True)}

    def _remark(self) -> str:
        return self.note


def fit(observations: ArrayLike | Moments | Observations) -> Fit | JointFit:
    """Fits a Gaussian: a Fit for shape (N,), a Series or Observations; a JointFit for (N, D) or a DataFrame.

    Rows that hold NaN or infinity are left out, counted in `missing` and named in `note`.
    """
    if isinstance(observations, Observations):
        with one_blas_thread(), np.errstate(all="ignore"):
            return _fit_observations(observations.checked())
    if isinstance(observations, Moments):
        return _named(observations, observations.dim == 1)
    names: tuple[str, ...] = ()
    if is_pandas(observations):
        observations, names = numbers_of(observations)
    rows, single = as_rows(observations), np.ndim(observations) == 1
    with one_blas_thread():
        try:
            moments, left_out = Moments.of(rows), np.empty(0, np.intp)
        except InputError:  # looking for such rows first would double the time of a clean fit
            finite = np.isfinite(rows).all(axis=1)
            moments, left_out = Moments.of(rows[finite]), np.flatnonzero(~finite)
        result = _named(moments, single, names)
    if not len(left_out):
        return result
    named = ", ".join(map(str, left_out[:10])) + (", …" if len(left_out) > 10 else "")
    return replace(
        result, missing=len(left_out), note=f"Left out as not finite: index {named}. {result.note}".strip()
    )


def _named(moments: Moments, single: bool, names: tuple[str, ...] = ()) -> Fit | JointFit:
    if single:
        return NamedFit(**vars(fit_one(moments)), name="".join(names))
    return NamedJointFit(**vars(fit_joint(moments, names)), names=names)


def _fit_observations(observations: Observations) -> ObservedFit:
    censored = Censored.of(observations)
    bounds = Bounds(censored.below, censored.above, censored.between)
    return ObservedFit(
        **vars(censored.fit),
        censored=bounds,
        intervals=intervals(censored.fit) if bounds == Bounds() else profile_intervals(censored),
        combined=None if observations.uncertainty is None else combine(observations),
    )
