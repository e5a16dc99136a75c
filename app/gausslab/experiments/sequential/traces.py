"""Sequential estimates in the scenario's units: one run's traces, and the errors of many runs."""

from dataclasses import dataclass

import numpy as np

from gausslab.core import tallies, theory
from gausslab.core.arrays import Array, Integers
from gausslab.core.sequential import Conditions
from gausslab.core.tallies import Estimate
from gausslab.engine.experiment import simulation
from gausslab.experiments.data.selection import Arrivals, first_column
from gausslab.experiments.one_sample.sample import edited
from gausslab.experiments.sequential.robbins_monro import Recipe
from gausslab.experiments.sequential.run import FAN, Failure, SequentialPlan, SequentialRun
from gausslab.experiments.truth import Truth, truth_of
from gausslab.scenario.scenario import Scenario

ESTIMATORS = ("robbins-monro", "averaged", "running")


@dataclass(frozen=True, eq=False)
class Path:
    """An estimate at the end of each bucket of steps, and its extremes within the bucket."""

    values: Array
    low: Array
    high: Array

    @property
    def last(self) -> float:
        return float(self.values[-1]) if len(self.values) else np.nan


@dataclass(frozen=True, eq=False)
class Sequential:
    """Arrays hold one value per step in `n`. Locations are measured from the truth's origin."""

    truth: Truth
    total: int
    n: Integers
    conditions: Conditions
    start: tuple[float, float]
    true_mean: Array
    means: dict[str, Path]  # the first run's, by estimator
    variances: dict[str, Path]
    failure: Failure | None

    observation: Array  # the Robbins–Monro step that led to each n
    gain: Array
    previous_mean: Array
    previous_variance: Array

    expected: Array  # the exact mean and standard deviation of the Robbins–Monro mean, or NaN
    noise: Array
    runs: int
    failed_runs: int
    fan: Array  # (steps, up to FAN runs)
    squared_errors: dict[str, Estimate[Array]]  # of the mean, over the runs that have one

    @property
    def done(self) -> int:
        return int(self.n[-1]) if len(self.n) else 0

    def last_mean(self, estimator: str) -> float:
        return self.truth.origin + self.means[estimator].last

    def pulls(self, plain: bool) -> tuple[float, float]:
        """What the gain multiplied in the last step, for the mean and for the variance."""
        d, v = self.observation[-1] - self.previous_mean[-1], self.previous_variance[-1]
        return (d / v, (d * d / v - 1) / (2 * v)) if plain else (d, d * d - v)

    def running_bands(self) -> tuple[Array, tuple[Array, Array], tuple[Array, Array]]:
        """Steps, and where 95% of running means and running ML variances lie while the truth holds still."""
        n = self.n[self.true_mean == self.truth.centre].astype(np.float64)
        n = np.unique(np.r_[n[:12], n[12::8], n[-1:]])
        low, high = theory.ml_variance_band(n) if len(n) else (n, n)
        reach = theory.Z95 / np.sqrt(n)
        means = self.truth.place(-reach), self.truth.place(reach)
        return n, means, (low * self.truth.variance, high * self.truth.variance)


def _read(run: SequentialRun, scenario: Scenario) -> Sequential:
    truth, plan = truth_of(scenario), run.plan
    n = run.recorder.steps(run.done)

    def get(name: str, *shape: int) -> Array:
        return run.recorder.get(name, run.done, shape)

    def paths(name: str, unit: float, shift: float) -> dict[str, Path]:
        parts = ("", " low", " high")
        return {
            each: Path(*(get(f"{each} {name}{part}") * unit + shift for part in parts)) for each in ESTIMATORS
        }

    moved, expected, noise, errors = get("truth"), get("expected"), get("noise"), get("errors", 3, 3)
    running_bias = moved * (plan.total // 2) / n
    exact: list[Array | float] = [(expected - moved) ** 2 + noise, np.nan, 1 / n + running_bias**2]
    return Sequential(
        truth=truth,
        total=plan.total,
        n=n,
        conditions=plan.recipe.schedule.conditions,
        start=(truth.centre + truth.sd * plan.recipe.start, truth.variance * plan.recipe.start_variance),
        true_mean=truth.place(moved),
        means=paths("mean", truth.sd, truth.centre),
        variances=paths("variance", truth.variance, 0),
        failure=run.failure,
        observation=truth.place(get("observation")),
        gain=get("gain"),
        previous_mean=truth.place(get("previous mean")),
        previous_variance=get("previous variance") * truth.variance,
        expected=truth.place(expected),
        noise=np.sqrt(noise) * truth.sd,
        runs=plan.runs,
        failed_runs=run.failed_runs,
        fan=truth.place(get("fan", min(plan.runs, FAN))),
        squared_errors={
            name: tallies.average(sums[:2], sums[2], known).mapped(truth.variance)
            for name, sums, known in zip(ESTIMATORS, errors.transpose(1, 2, 0), exact, strict=True)
        },
    )


def _trace_plan(scenario: Scenario) -> SequentialPlan:
    truth = truth_of(scenario)
    if truth.assumed:
        arrivals = Arrivals.of(first_column(scenario), scenario)
        recipe = Recipe.of(scenario, truth, arrivals)
        return SequentialPlan(0, recipe, arrivals.selection.n, data=(arrivals, truth.mean, truth.sd))
    head = (edited(scenario.points[: scenario.n], scenario, truth) - truth.centre) / truth.sd
    recipe = Recipe.of(scenario, truth, None)
    return SequentialPlan(scenario.seed, recipe, scenario.stream, 1, scenario.jump, tuple(head.tolist()))


def _ensemble_plan(scenario: Scenario) -> SequentialPlan:
    """Every run is random here: edited points and the user's rows would bias the errors."""
    recipe = Recipe.of(scenario, truth_of(scenario), None)
    return SequentialPlan(scenario.seed, recipe, scenario.stream, scenario.runs, scenario.jump)


def _trace_length(scenario: Scenario) -> int:
    return scenario.stream if scenario.data is None else first_column(scenario).n


TRACE = simulation(_trace_plan, _trace_length, _read, "observations")
ENSEMBLE = simulation(_ensemble_plan, lambda scenario: scenario.stream, _read, "observations")
