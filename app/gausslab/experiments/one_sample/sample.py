"""One sample and its fit; and the three small samples of PRML figure 1.15."""

from dataclasses import dataclass, field, replace

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.estimates import Fit, fit_one
from gausslab.core.likelihood import ExactSurface, Shifted, Surface, mean_square
from gausslab.core.moments import Moments
from gausslab.core.observations import Observations
from gausslab.engine.experiment import Experiment, Inputs, calculation
from gausslab.engine.ledger import Ledger
from gausslab.engine.streams import Purpose, Stream, source
from gausslab.experiments.data.selection import Selection, first_column, spaced
from gausslab.experiments.one_sample.convergence import StreamPlan, Sums
from gausslab.experiments.truth import TRUTH, Truth, truth_of
from gausslab.scenario.scenario import MAX_POINTS


@dataclass(frozen=True, eq=False)
class Sample:
    """`points` and `fit.mean` are measured from the truth's origin."""

    truth: Truth
    points: Array  # at most MAX_POINTS of the fit's N
    fit: Fit
    bounds: Observations = field(default_factory=lambda: Observations(np.empty(0)))  # drawn beside the points
    counts: Array | None = None  # of the points and then the bounds
    data: Selection | None = None

    @property
    def surface(self) -> Surface:
        """The log-likelihood, over means that are measured from the origin."""
        if self.data is None or self.data.censored is None:
            return ExactSurface(self.fit)
        return Shifted(self.data.censored, self.truth.origin)

    @property
    def mean(self) -> float:
        return self.truth.origin + self.fit.mean

    @property
    def sums(self) -> tuple[float, float]:
        """The sufficient statistics Σx and Σx²."""
        return self.fit.n * self.mean, self.fit.n * (self.fit.variance_ml + self.mean**2)

    @property
    def mean_square(self) -> float:
        """About the true mean."""
        return float(mean_square(self.fit, self.truth.centre))

    @property
    def miss(self) -> float:
        """(μ_ML − μ)², by which σ²_ML falls short of `mean_square`."""
        return (self.fit.mean - self.truth.centre) ** 2


def edited(points: tuple[float, ...], inputs: Inputs, truth: Truth) -> Array:
    """Stored points, measured from the truth's origin."""
    return np.array(points, np.float64) + (inputs.origin - truth.origin)


def read_sample(run: Ledger[Sums], inputs: Inputs, size: int | None = None) -> Sample:
    """The stream's first `size` observations, by default N. The drawn points do not wait for the run."""
    truth = truth_of(inputs)
    if truth.assumed:
        return _of_data(first_column(inputs), truth)
    points = truth.place(Stream(inputs.seed).take(min(size or truth.n, MAX_POINTS))[:, 0])
    moved = edited(inputs.points[: min(len(points), truth.n)], inputs, truth)
    points[: len(moved)] = moved
    moments, rest = Moments.of(points), run.done - MAX_POINTS
    if rest > 0:
        total, squares = run.value.total - run.value.checkpoints[MAX_POINTS]
        scatter = max(squares - total * total / rest, 0) * truth.variance
        moments += Moments.given(rest, truth.place(total / rest), scatter)
    return Sample(truth, points, fit_one(moments))


def _of_data(data: Selection, truth: Truth) -> Sample:
    shown = data.recorded[spaced(len(data), MAX_POINTS)]
    exact, bounds = shown[~shown.bounded], shown[shown.bounded]
    return Sample(
        truth=truth,
        points=exact.low - truth.origin,
        fit=replace(data.fit, mean=truth.centre),
        bounds=Observations(bounds.low - truth.origin, bounds.upper - truth.origin),
        counts=None if shown.count is None else np.r_[exact.weights, bounds.weights],
        data=data,
    )


def stream_plan(inputs: Inputs) -> StreamPlan:
    return StreamPlan(inputs.seed)


def sample_size(inputs: Inputs) -> int:
    return inputs.n if inputs.data is None else 0


def _three_samples(inputs: Inputs) -> tuple[Sample, ...]:
    truth = truth_of(inputs)
    if inputs.samples and not truth.assumed:
        samples = [edited(points, inputs, truth) for points in inputs.samples]
    else:
        drawn = source(inputs.seed, Purpose.THREE_SAMPLES).normals(np.empty((min(truth.n, MAX_POINTS), 3)))
        samples = list(truth.place(drawn.T))
    return tuple(Sample(truth, points, fit_one(Moments.of(points))) for points in samples)


ONE_SAMPLE = (*TRUTH, "n", "seed", "points", "origin")
SAMPLE = Experiment("sample", ONE_SAMPLE, stream_plan, sample_size, read_sample)
WHOLE_STREAM = Experiment(
    "whole_stream",
    (*ONE_SAMPLE, "stream"),
    stream_plan,
    lambda inputs: inputs.stream if inputs.data is None else 0,
    lambda run, inputs: read_sample(run, inputs, inputs.stream),
)
THREE_SAMPLES = calculation("three_samples", (*TRUTH, "n", "seed", "samples", "origin"), _three_samples)
