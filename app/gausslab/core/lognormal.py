"""The Gaussian fit of ln x, for positive data."""

import numpy as np

from gausslab.core.estimates import Fit
from gausslab.core.intervals import Interval, Intervals, recovered
from gausslab.core.observations import Observations
from gausslab.errors import InputError


def is_positive(observations: Observations) -> bool:
    """Whether every value and upper limit is above 0. An interval may start at or below 0."""
    return bool((observations.upper[observations.present] > 0).all())


def logarithms(observations: Observations) -> Observations:
    """Of ln x. Stated uncertainties are left behind."""
    if not is_positive(observations):
        raise InputError("A lognormal fit needs every value and every upper limit to be above 0.")
    low, high = observations.low, observations.high
    with np.errstate(divide="ignore"):
        return Observations(
            np.log(np.maximum(low, 0)),
            None if high is None else np.log(np.maximum(high, 0)),
            observations.count,
        )


def in_data_units(log_likelihood: float, logs: Observations) -> float:
    """The density of x is that of ln x over x, so ln p loses Σ ln x of the exact values."""
    exact = logs.present & ~logs.bounded
    return log_likelihood - float(logs.weights[exact] @ logs.low[exact])


def log_mean_interval(logs: Fit, intervals: Intervals) -> Interval:
    """For μ + σ²/2, the logarithm of the mean, from the intervals of μ and σ²."""
    half, (low, high), (least, most) = logs.sd**2 / 2, intervals.mean, intervals.variance
    by_mean, by_variance = (low + half, high + half), (logs.mean + least / 2, logs.mean + most / 2)
    return recovered(logs.mean + half, by_mean, by_variance).interval
