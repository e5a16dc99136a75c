"""The Gaussian fit of ln x, for positive data."""

from dataclasses import dataclass

import numpy as np

from gausslab.core.censored import Censored
from gausslab.core.observations import Observations
from gausslab.core.progress import Progress, unwatched
from gausslab.errors import InputError


@dataclass(frozen=True, eq=False)
class Lognormal:
    logarithms: Censored  # its fit has the mean and the standard deviation of ln x
    log_likelihood: float  # in the data's units, so it compares with the Gaussian's


def is_positive(observations: Observations) -> bool:
    """Whether every value and upper limit is above 0. An interval may start at or below 0."""
    return bool((observations.upper[observations.present] > 0).all())


def fit_lognormal(observations: Observations, progress: Progress = unwatched) -> Lognormal:
    """The density of x is that of ln x over x, so ln p loses Σ ln x over the exact values."""
    if not is_positive(observations):
        raise InputError("A lognormal fit needs every value and every upper limit to be above 0.")
    present = observations.present
    with np.errstate(divide="ignore"):
        ends = (observations.low, observations.upper)
        low, high = (np.log(np.where(present, np.maximum(end, 0), np.nan)) for end in ends)
    logarithms = Censored.of(Observations(low, high, observations.count), progress)
    exact = low == high
    return Lognormal(
        logarithms, logarithms.fit.log_likelihood - float(observations.weights[exact] @ low[exact])
    )
