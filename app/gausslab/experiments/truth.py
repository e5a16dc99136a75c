"""The Gaussian that experiments draw from: the scenario's, or the one fitted to the user's data."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.covariance import autoregressive, equal_correlation, split
from gausslab.engine.experiment import Inputs
from gausslab.errors import InputError
from gausslab.experiments.data.joint import JOINT_DATA, all_columns
from gausslab.experiments.data.selection import DATA, first_column
from gausslab.scenario.kinds import FAR
from gausslab.scenario.scenario import MAX_DIM, Scenario

MAX_ASSUMED_N = 10_000  # samples simulated for the user's data are no larger; the bias is 0.01% by then

# The settings that these functions read.
TRUTH = (*DATA, "mean", "variance")
IN_VIEW = ("across", "up")
JOINT_TRUTH = (
    *JOINT_DATA,
    *("mean", "variance"),
    *("second_mean", "second_variance", "structure", "dim", "correlation", "covariance", "n"),
    *IN_VIEW,
)


@dataclass(frozen=True)
class Truth:
    """Snapshots measure x from `origin`, so that a huge mean does not swallow a tiny spread."""

    mean: float
    variance: float
    n: int
    name: str = "x"
    assumed: bool = False  # fitted to data, where there is no truth
    bounded: bool = False  # the data have bounds, which simulated samples do not

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)

    @property
    def origin(self) -> float:
        return origin_for(self.mean, self.sd)

    @property
    def centre(self) -> float:
        """The mean, measured from the origin."""
        return self.mean - self.origin

    def place(self, z: Array) -> Array:
        return self.centre + self.sd * z


@dataclass(frozen=True, eq=False)
class JointTruth:
    mean: Array
    variance: Array
    correlation: Array
    n: int
    names: tuple[str, ...]
    pair: list[int]  # the two coordinates in view, from 0
    assumed: bool = False
    bounded: bool = False

    @property
    def dim(self) -> int:
        return len(self.mean)

    @property
    def sd(self) -> Array:
        return np.sqrt(self.variance)

    @cached_property
    def units(self) -> Array:
        """σ_i σ_j, exact on the diagonal."""
        return np.sqrt(np.outer(self.variance, self.variance))

    @property
    def covariance(self) -> Array:
        return self.correlation * self.units

    @cached_property
    def origin(self) -> Array:
        return np.array(
            [origin_for(*pair) for pair in zip(self.mean.tolist(), self.sd.tolist(), strict=True)]
        )

    @property
    def centre(self) -> Array:
        return self.mean - self.origin

    def marginal(self, index: int) -> Truth:
        mean, variance = float(self.mean[index]), float(self.variance[index])
        return Truth(mean, variance, self.n, self.names[index], self.assumed)

    def in_view(self, matrix: Array) -> Array:
        return matrix[np.ix_(self.pair, self.pair)]


def origin_for(mean: float, sd: float) -> float:
    """0, or a round number near the mean if that is over 100,000 σ away."""
    return round(mean, -math.ceil(math.log10(sd)) - 2) if abs(mean) > 1e5 * sd > 0 else 0.0


def truth_of(inputs: Inputs, n: int | None = None) -> Truth:
    """`n` is the sample size, for an experiment that does not read the setting."""
    if inputs.data is None:
        return Truth(inputs.mean, inputs.variance, n or inputs.n)
    data = first_column(inputs)
    fit = data.fit
    if fit.degenerate:
        raise InputError(fit.note)
    variance = fit.variance_ml if data.censored else fit.variance_unbiased
    _check_scale(np.array(variance))
    return Truth(fit.mean, variance, min(fit.n, MAX_ASSUMED_N), data.name, True, data.has_bounds)


def joint_truth_of(inputs: Inputs) -> JointTruth:
    if inputs.data is not None:
        return _fitted(inputs)
    if inputs.structure == "typed":
        matrix = np.array(inputs.covariance)
        variance, correlation = matrix.diagonal(), split(matrix)[1]
    else:
        make = equal_correlation if inputs.structure == "equal" else autoregressive
        variance, correlation = (
            np.full(inputs.dim, inputs.variance),
            make(inputs.dim, inputs.correlation),
        )
        variance[1:2] = inputs.second_variance or inputs.variance
    dim = len(variance)
    mean = np.full(dim, inputs.mean)
    mean[1:2] = inputs.mean if inputs.second_mean is None else inputs.second_mean
    return JointTruth(mean, variance, correlation, inputs.n, coordinate_names(dim), pair_of(inputs, dim))


def coordinate_names(dim: int) -> tuple[str, ...]:
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    return tuple(f"x{index + 1}".translate(subscripts) for index in range(dim))


def pair_of(scenario: Scenario, dim: int) -> list[int]:
    """The chosen coordinates, brought into range, and different whenever D allows."""
    across, up = min(scenario.across, dim) - 1, min(scenario.up, dim) - 1
    return [across, up if up != across else (across + 1) % dim]


def _fitted(inputs: Inputs) -> JointTruth:
    dim = len(inputs.columns)
    if not 2 <= dim <= MAX_DIM:
        raise InputError(f"Tick from 2 to {MAX_DIM} columns to see them together.")
    data = all_columns(inputs)
    fit = data.fit
    if not (fit.sd_ml > 0).all():
        raise InputError(fit.note)
    variance = np.fmax(fit.covariance_unbiased, fit.covariance_ml).diagonal()  # corrected, where it can be
    _check_scale(variance)
    n = min(fit.n, MAX_ASSUMED_N)
    pair, bounded = pair_of(inputs, dim), data.obstacle == "bounds"
    return JointTruth(fit.mean, variance, fit.correlation, n, inputs.columns, pair, True, bounded)


def _check_scale(variance: Array) -> None:
    if not ((variance >= 1 / FAR) & (variance <= FAR)).all():
        raise InputError(f"This page needs a variance from {1 / FAR:g} to {FAR:g}. The Data tab has the fit.")
