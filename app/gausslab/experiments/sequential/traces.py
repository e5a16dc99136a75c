"""Sequential estimates in the scenario's units: one run's traces, and the errors of many runs."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gausslab.core import tallies, theory
from gausslab.core.arrays import Array, Integers
from gausslab.core.sequential import Conditions, mean_score
from gausslab.core.tallies import Estimate
from gausslab.engine.experiment import Experiment, Inputs
from gausslab.engine.recorder import Series
from gausslab.experiments.data.arrivals import Arrivals
from gausslab.experiments.data.selection import first_column
from gausslab.experiments.one_sample.sample import ONE_SAMPLE, edited
from gausslab.experiments.sequential.robbins_monro import ROBBINS_MONRO, RobbinsMonro
from gausslab.experiments.sequential.run import SequentialPlan, SequentialRun
from gausslab.experiments.sequential.walk import Failure, Feed, rows_of
from gausslab.experiments.truth import TRUTH, Truth, truth_of
from gausslab.scenario.clocks import Clock
from gausslab.tabular import Tabular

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


@dataclass(frozen=True, eq=False, repr=False)
class Sequential(Tabular):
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

    def records(self) -> dict[str, ArrayLike]:
        columns: dict[str, ArrayLike] = {"n": self.n}
        for name, path in self.means.items():
            columns[f"{name} mean"] = path.values + self.truth.origin
            columns[f"{name} variance"] = self.variances[name].values
        return columns

    @property
    def done(self) -> int:
        return int(self.n[-1]) if len(self.n) else 0

    def last_mean(self, estimator: str) -> float:
        return self.truth.origin + self.means[estimator].last

    @property
    def root(self) -> float:
        """The true mean now, where the expected score is zero."""
        return float(self.true_mean[-1]) if self.done else self.truth.centre

    @property
    def scores(self) -> Array:
        """Each observation's score at the iterate that met it."""
        return mean_score(self.observation, self.previous_mean, self.truth.variance)

    @property
    def exact_range(self) -> tuple[Array, Array]:
        """Where 95% of Robbins–Monro means lie."""
        return self.expected - theory.Z95 * self.noise, self.expected + theory.Z95 * self.noise

    def score_range(self, mean: Array) -> tuple[Array, Array, Array]:
        """The 2.5% quantile, the expectation and the 97.5% quantile of the score at these means."""
        expected, reach = mean_score(self.root, mean, self.truth.variance), theory.Z95 / self.truth.sd
        return expected - reach, expected, expected + reach

    def least_error(self, n: Array) -> Array:
        """σ²/n, below which no unbiased estimator of the mean has its squared error."""
        return self.truth.variance / n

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


def _read(run: SequentialRun, inputs: Inputs) -> Sequential:
    plan, n = run.plan, run.recorder.steps(run.done)
    truth = truth_of(inputs, plan.total)

    def get(series: Series) -> Array:
        return series.values[: len(n)].copy()

    def paths(series: tuple[Series, ...], unit: float, shift: float) -> dict[str, Path]:
        return {
            name: Path(*(part[: len(n)].reshape(-1) * unit + shift for part in (each.values, *each.extremes)))
            for name, each in zip(ESTIMATORS, series, strict=True)
        }

    moved, expected, noise, errors = get(run.truth), get(run.expected), get(run.noise), get(run.errors)
    running_bias = moved * (plan.total // 2) / n
    # Each estimator's exact squared bias b and variance v. Its error is Gaussian, so Var(e²) = 2v² + 4bv.
    exact = [((expected - moved) ** 2, noise), (np.nan * n, np.nan * n), (running_bias**2, 1 / n)]
    return Sequential(
        truth=truth,
        total=plan.total,
        n=n,
        conditions=plan.method.schedule.conditions,
        start=(truth.centre + truth.sd * plan.method.start, truth.variance * plan.method.start_variance),
        true_mean=truth.place(moved),
        means=paths((run.mean, run.averaged[0], run.running_mean), truth.sd, truth.centre),
        variances=paths((run.covariance, run.averaged[1], run.running_covariance), truth.variance, 0),
        failure=run.failure,
        observation=truth.place(get(run.observation)),
        gain=get(run.gain),
        previous_mean=truth.place(get(run.previous_mean)),
        previous_variance=get(run.previous_variance) * truth.variance,
        expected=truth.place(expected),
        noise=np.sqrt(noise) * truth.sd,
        runs=plan.runs,
        failed_runs=run.failed_runs,
        fan=truth.place(get(run.fan)),
        squared_errors={
            name: tallies.average(sums[:2], sums[2], b + v, 2 * v * (v + 2 * b)).mapped(truth.variance)
            for name, sums, (b, v) in zip(ESTIMATORS, errors.transpose(1, 2, 0), exact, strict=True)
        },
    )


def _trace_plan(inputs: Inputs) -> SequentialPlan:
    truth = truth_of(inputs)
    if truth.assumed:
        arrivals = Arrivals.of(first_column(inputs), inputs)
        feed = Feed(arrivals=arrivals, shift=(truth.mean,), scale=truth.sd)
        return SequentialPlan(feed, RobbinsMonro.of(inputs, truth, arrivals), len(arrivals.selection))
    head = (edited(inputs.points[: inputs.n], inputs, truth) - truth.centre) / truth.sd
    feed = Feed(inputs.seed, head=rows_of(head[:, None]))
    return SequentialPlan(feed, RobbinsMonro.of(inputs, truth, None), inputs.stream, 1, inputs.jump)


def _ensemble_plan(inputs: Inputs) -> SequentialPlan:
    """Every run is random here: edited points and the user's rows would bias the errors."""
    method = RobbinsMonro.of(inputs, truth_of(inputs, inputs.stream), None)
    return SequentialPlan(Feed(inputs.seed), method, inputs.stream, inputs.runs, inputs.jump)


TRACE = Experiment(
    "trace",
    (*ONE_SAMPLE, *ROBBINS_MONRO, "stream", "jump", "order"),
    _trace_plan,
    lambda inputs: inputs.stream if inputs.data is None else len(first_column(inputs)),
    _read,
    Clock.OBSERVATIONS,
)
ENSEMBLE = Experiment(
    "ensemble",
    (*TRUTH, "stream", *ROBBINS_MONRO, "jump", "runs", "seed"),
    _ensemble_plan,
    lambda inputs: inputs.stream,
    _read,
    Clock.OBSERVATIONS,
)
