"""The Gaussian that experiments draw from: the scenario's, or the one fitted to the user's data."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.covariance import autoregressive, equal_correlation, split
from gausslab.errors import InputError
from gausslab.experiments.data.selection import all_columns, first_column
from gausslab.scenario.scenario import FAR, MAX_DIM, Scenario

MAX_ASSUMED_N = 10_000  # samples simulated for the user's data are no larger; the bias is 0.01% by then


@dataclass(frozen=True)
class Truth:
    """Snapshots measure x from `origin`, so that a huge mean does not swallow a tiny spread."""

    mean: float
    variance: float
    n: int
    name: str = "x"
    assumed: bool = False  # fitted to data, where there is no truth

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


def truth_of(scenario: Scenario) -> Truth:
    if scenario.data is None:
        return Truth(scenario.mean, scenario.variance, scenario.n)
    fit = first_column(scenario).fit
    if fit.degenerate:
        raise InputError(fit.note)
    _check_scale(np.array(fit.variance_unbiased))
    return Truth(
        fit.mean, fit.variance_unbiased, min(fit.n, MAX_ASSUMED_N), scenario.columns[0], assumed=True
    )


def joint_truth_of(scenario: Scenario) -> JointTruth:
    if scenario.data is not None:
        return _fitted(scenario)
    if scenario.structure == "typed":
        matrix = np.array(scenario.covariance)
        variance, correlation = matrix.diagonal(), split(matrix)[1]
    else:
        make = equal_correlation if scenario.structure == "equal" else autoregressive
        variance, correlation = (
            np.full(scenario.dim, scenario.variance),
            make(scenario.dim, scenario.correlation),
        )
        variance[1:2] = scenario.second_variance or scenario.variance
    dim = len(variance)
    mean = np.full(dim, scenario.mean)
    mean[1:2] = scenario.mean if scenario.second_mean is None else scenario.second_mean
    return JointTruth(mean, variance, correlation, scenario.n, coordinate_names(dim), pair_of(scenario, dim))


def dimension(scenario: Scenario) -> int:
    if scenario.data is not None:
        return len(scenario.columns)
    return len(scenario.covariance) if scenario.structure == "typed" else scenario.dim


def coordinate_names(dim: int) -> tuple[str, ...]:
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    return tuple(f"x{index + 1}".translate(subscripts) for index in range(dim))


def pair_of(scenario: Scenario, dim: int) -> list[int]:
    """The chosen coordinates, brought into range, and different whenever D allows."""
    across, up = min(scenario.across, dim) - 1, min(scenario.up, dim) - 1
    return [across, up if up != across else (across + 1) % dim]


def _fitted(scenario: Scenario) -> JointTruth:
    dim = len(scenario.columns)
    if not 2 <= dim <= MAX_DIM:
        raise InputError(f"Tick from 2 to {MAX_DIM} columns to see them together.")
    fit = all_columns(scenario).joint
    if not (fit.sd_ml > 0).all():
        raise InputError(fit.note)
    variance = fit.covariance_unbiased.diagonal()
    _check_scale(variance)
    n = min(fit.n, MAX_ASSUMED_N)
    return JointTruth(fit.mean, variance, fit.correlation, n, scenario.columns, pair_of(scenario, dim), True)


def _check_scale(variance: Array) -> None:
    if not ((variance >= 1 / FAR) & (variance <= FAR)).all():
        raise InputError(
            f"This view needs a variance from {1 / FAR:g} to {FAR:g}. The Data view has the fit."
        )
