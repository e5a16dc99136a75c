"""Averages of the estimators over many samples, against the sample size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gausslab.core import tallies, theory
from gausslab.core.arrays import Array, Integers
from gausslab.core.populations import POPULATIONS
from gausslab.core.tallies import Estimate
from gausslab.engine.experiment import Experiment, simulation
from gausslab.engine.ledger import Job, Ledger
from gausslab.experiments.repeated.repetitions import block, population_of, prefixes
from gausslab.experiments.truth import Truth, truth_of
from gausslab.scenario.parameters import Count
from gausslab.scenario.scenario import Scenario

MAX_N = Count("Largest N", "Gives a row for every N up to this one.", 1, 10**9)

# The tallied quantities, in standard units: x̄, S/(N−1) − 1, s − 1, and the mean square about μ less 1.
_MEAN, _EXCESS, _SD, _KNOWN = range(4)
_DIVISORS = {"unbiased": -1, "ml": 0, "least_error": 1}  # added to N
ESTIMATORS = (*_DIVISORS, "known_mean", "sd")


@dataclass(frozen=True)
class BiasPlan:
    seed: int
    population: str
    sizes: tuple[int, ...]
    detailed: bool  # adds the known-mean estimator, and the sums behind variances and squared errors

    def start(self) -> "BiasRun":
        return BiasRun(self)


class BiasRun(Ledger[Array]):
    """Its value holds power sums with shape (quantity, power, size)."""

    def __init__(self, plan: BiasPlan) -> None:
        self.plan, self.sizes = plan, np.array(plan.sizes, np.int64)
        self._shape = (4, 4, len(self.sizes)) if plan.detailed else (3, 2, len(self.sizes))
        super().__init__(np.zeros(self._shape), block, self._tally, np.add)

    def _tally(self, start: int, count: int) -> Job[Array]:
        sums, order = np.empty(self._shape), self._shape[1]
        for _, found in prefixes(self.plan.seed, self.plan.population, start, count, self.sizes):
            if found:
                mean, excess = found.mean_and_excess()
                sums[_MEAN, :, found.rows] = tallies.power_sums(mean, order)
                sums[_EXCESS, :, found.rows] = tallies.power_sums(excess, order)
                excess += 1
                sd = np.sqrt(np.abs(excess, out=excess), out=excess)  # rounding can leave S at −1e-16
                sd -= 1
                sums[_SD, :, found.rows] = tallies.power_sums(sd, order)
                if self.plan.detailed:
                    sums[_KNOWN, :, found.rows] = tallies.power_sums(found.squares / found.n - 1, order)
            yield
        return sums


@dataclass(frozen=True, eq=False)
class Bias:
    """Each estimate holds one value per sample size in `n`. They share samples, so errors are pointwise."""

    truth: Truth
    population: str
    n: Integers
    repeats: int
    sums: Array

    @property
    def current(self) -> int:
        """The row of the scenario's own sample size."""
        return int(np.searchsorted(self.n, self.truth.n))

    @cached_property
    def mean_ml(self) -> Estimate[Array]:
        return self.mean_error.mapped(1.0, self.truth.mean)

    @cached_property
    def mean_error(self) -> Estimate[Array]:
        return tallies.average(self.sums[_MEAN], self.repeats, 0).mapped(self.truth.sd)

    @cached_property
    def variance_ml(self) -> Estimate[Array]:
        return self.average("ml")

    @cached_property
    def variance_unbiased(self) -> Estimate[Array]:
        return self.average("unbiased")

    @cached_property
    def sd_corrected(self) -> Estimate[Array]:
        return self.average("sd")

    def average(self, estimator: str) -> Estimate[Array]:
        sums, factor, unit, expected, _ = self._terms(estimator)
        return tallies.average(sums, self.repeats, expected).mapped(factor * unit, factor * unit)

    def measure(self, estimator: str, name: str) -> Estimate[Array]:
        """An estimator's "bias", "variance" or "mse", in powers of σ. The last two need a detailed run."""
        sums, factor, _, expected, variance = self._terms(estimator)
        if name == "bias":
            return tallies.average(sums, self.repeats, expected).mapped(factor, factor - 1)
        if name == "variance":
            return tallies.spread(sums, self.repeats, variance).mapped(factor**2)
        target = 1 / factor - 1
        exact = variance + (expected - target) ** 2
        return tallies.average_square(sums, self.repeats, target, exact).mapped(factor**2)

    def _terms(self, estimator: str) -> tuple[Array, Array, float, Array, Array]:
        """An estimate is factor · (1 + u) units. Gives u's sums, the factor, the unit, E[u] and Var(u)."""
        n, kurtosis = self.n.astype(np.float64), POPULATIONS[self.population].kurtosis
        if estimator == "known_mean":
            return self.sums[_KNOWN], np.ones_like(n), self.truth.variance, 0 * n, (kurtosis - 1) / n
        if estimator == "sd":
            c4 = theory.c4(n) if self.population == "gaussian" else np.nan * n
            return self.sums[_SD], np.where(n > 1, 1.0, np.nan), self.truth.sd, c4 - 1, 1 - c4**2
        freedom, divisor = np.maximum(n - 1, 1), n + _DIVISORS[estimator]
        factor = freedom / np.where(divisor > 0, divisor, np.nan)
        variance = theory.scatter_variance(n, kurtosis) / freedom**2
        return self.sums[_EXCESS], factor, self.truth.variance, np.where(n > 1, 0.0, -1.0), variance


def curve_sizes(n: int, end: int) -> tuple[int, ...]:
    """Every size to 30, then log-spaced ones to `end`, and `n` itself."""
    spaced = np.geomspace(min(end, 30), end, 14).round()
    return tuple(sorted({*range(2, min(end, 30) + 1), *map(int, spaced), n}))


def _read(run: BiasRun, scenario: Scenario) -> Bias:
    return Bias(truth_of(scenario), run.plan.population, run.sizes, run.done, run.value)


def _experiment(
    sizes: Callable[[Scenario, int], tuple[int, ...]], detailed: bool = False
) -> Experiment[Bias]:
    def plan(scenario: Scenario) -> BiasPlan:
        return BiasPlan(
            scenario.seed, population_of(scenario), sizes(scenario, truth_of(scenario).n), detailed
        )

    return simulation(plan, lambda scenario: scenario.repeats, _read, "repetitions")


def bias_up_to(end: int) -> Experiment[Bias]:
    """Every sample size from the scenario's own to `end`."""
    return _experiment(lambda _, n: tuple(range(n, max(end, n) + 1)))


BIAS = bias_up_to(0)
BIAS_CURVE = _experiment(lambda _, n: curve_sizes(n, max(n, 30)))
ESTIMATOR_CURVES = _experiment(lambda scenario, n: curve_sizes(n, scenario.max_n), detailed=True)
