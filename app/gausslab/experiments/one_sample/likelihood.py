"""The sample's log-likelihood surface, and one candidate Gaussian on it."""

import math
from dataclasses import dataclass

import numpy as np

from gausslab.core import likelihood
from gausslab.core.arrays import Array
from gausslab.core.bounds.censored import terms
from gausslab.core.observations import Observations
from gausslab.engine.experiment import Experiment, Inputs
from gausslab.engine.ledger import Ledger
from gausslab.experiments.one_sample.convergence import Sums
from gausslab.experiments.one_sample.sample import ONE_SAMPLE, Sample, read_sample, sample_size, stream_plan

LEVELS = (0.999, 0.99, 0.95, 0.8, 0.5, 0.2)


@dataclass(frozen=True, eq=False)
class Likelihood:
    """Means are measured from the truth's origin. Without spread there is no maximum and no contour."""

    sample: Sample
    path: Array  # (steps + 1, 2): the means and variances climbed through, ending at the candidate
    log_likelihood: float
    score: tuple[float, float]
    terms: Array  # ln p of each of the sample's points and then each of its bounds, times its count
    contours: dict[float, tuple[Array, Array]]
    mean_span: tuple[float, float]  # what is worth looking at
    variance_span: tuple[float, float]

    @property
    def mean(self) -> float:
        return float(self.path[-1, 0])

    @property
    def variance(self) -> float:
        return float(self.path[-1, 1])

    @property
    def arrived(self) -> bool:
        """Whether climbing has nothing left to show: it is at the maximum, or far down an endless slope."""
        fit = self.sample.fit
        if fit.degenerate:
            return len(self.path) > 12
        off_mean, off_variance = (self.mean - fit.mean) / fit.sd_ml, self.variance / fit.variance_ml - 1
        return max(abs(off_mean), abs(off_variance)) * math.sqrt(fit.n) < 1e-4

    @property
    def best_variance(self) -> float:
        """The top of the slice through the candidate's mean."""
        best = self.sample.surface.best_variance(self.mean)
        return best if math.isfinite(best) else self.variance

    def at(self, mean: Array | float, variance: Array | float) -> Array:
        return self.sample.surface.log_likelihood(mean, variance)


def _terms(sample: Sample, mean: float, variance: float) -> Array:
    if sample.data is None:
        return likelihood.log_density(sample.points, mean, math.sqrt(variance))
    low, high = (np.r_[sample.points, end] for end in (sample.bounds.low, sample.bounds.upper))
    shown = Observations(low, high, sample.counts)
    return terms(shown.rounded(sample.data.resolution) if sample.data.resolution else shown, mean, variance)


def _read(run: Ledger[Sums], inputs: Inputs) -> Likelihood:
    sample = read_sample(run, inputs)
    truth, fit, surface = sample.truth, sample.fit, sample.surface
    # By default the candidate starts a few standard errors from the truth, so there is a hill to climb.
    mean = truth.centre + 1.5 * truth.sd / math.sqrt(fit.n)
    if inputs.candidate_mean is not None:
        mean = inputs.candidate_mean - truth.origin
    path = [(mean, inputs.candidate_variance or truth.variance * math.exp(2 / math.sqrt(fit.n)))]
    for _ in range(inputs.climb):
        step = surface.uphill(*path[-1])
        if step[1] > 1e-100:
            path.append(step)
    mean, variance = path[-1]
    if fit.degenerate:
        contours = {}
        means, variances = fit.mean + truth.sd * np.array([-3, 3]), truth.variance * np.array([1e-3, 10])
    else:
        contours = {level: surface.contour(level) for level in LEVELS}
        means, variances = contours[0.99 if fit.n > 4 else 0.95 if fit.n > 2 else 0.8]
    return Likelihood(
        sample=sample,
        path=np.array(path),
        log_likelihood=float(surface.log_likelihood(mean, variance)),
        score=surface.score(mean, variance),
        terms=_terms(sample, mean, variance),
        contours=contours,
        mean_span=(float(means.min()), float(means.max())),
        variance_span=(float(variances.min()), float(variances.max())),
    )


LIKELIHOOD = Experiment(
    "likelihood",
    (*ONE_SAMPLE, "candidate_mean", "candidate_variance", "climb"),
    stream_plan,
    sample_size,
    _read,
)
