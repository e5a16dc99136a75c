"""A test of the Gaussian's shape that allows for bounds, intervals and counts."""

import math

import numpy as np
import scipy

from gausslab.core.arrays import Array
from gausslab.core.bounds.censored import Censored
from gausslab.core.bounds.masses import end_densities, is_narrow
from gausslab.core.progress import Progress, unwatched

_FEWEST_TWO_SIDED = 8
_FEWEST_ONE_SIDED = 50  # observations, if too few of them are two-sided
_CHUNK = 1 << 16


def goodness_of_fit(censored: Censored, progress: Progress = unwatched) -> float:
    """The p-value of a score test against skewed shapes, and against heavy or light tails.

    The alternative has the distribution function Φ(z + θ·B(z)), with B = (1, z, √(1+z²), asinh z), at the
    standardised z. Its ln p is concave in θ, and asks nothing about how the limits were chosen. With the
    score U and the observed information I at θ = 0, UᵀI⁻¹U is χ² with rank(I) − 2 degrees of freedom.

    NaN without a maximum, with too few observations, or if the data show the distribution at two points only.
    """
    too_few = censored.two_sided < _FEWEST_TWO_SIDED and censored.fit.n < _FEWEST_ONE_SIDED
    if censored.fit.degenerate or too_few:
        return math.nan
    data, (mean, sd) = censored.observations[censored.observations.present], censored.top
    sums = np.zeros((5, 4))
    for start in range(0, len(data), _CHUNK):
        progress(start / len(data))
        part = data[start : start + _CHUNK]
        low, high = ((end - censored.reduced.origin - mean) / sd for end in (part.low, part.upper))
        narrow, count = is_narrow(low, high - low), part.weights
        sums += _of_values((low[narrow] + high[narrow]) / 2, count[narrow])
        sums += _of_bounds(low[~narrow], high[~narrow], count[~narrow])
    values, vectors = np.linalg.eigh(sums[1:])
    known = values > 1e-10 * values[-1]
    if known.sum() < 3:
        return math.nan
    statistic = np.sum((sums[0] @ vectors[:, known]) ** 2 / values[known])
    return float(scipy.special.chdtrc(known.sum() - 2, statistic))


def _basis(z: Array) -> Array:
    return np.array([np.ones_like(z), z, np.hypot(1, z), np.arcsinh(z)])


def _of_values(z: Array, count: Array) -> Array:
    """The score Σ(B′ − zB), stacked on the information Σ(BBᵀ + B′B′ᵀ)."""
    basis = _basis(z)
    slope = np.array([np.zeros_like(z), np.ones_like(z), z / basis[2], 1 / basis[2]])
    return np.vstack([(slope - z * basis) @ count, (basis * count) @ basis.T + (slope * count) @ slope.T])


def _of_bounds(low: Array, high: Array, count: Array) -> Array:
    """The same for intervals, each of which has the score (φ(u)B(u) − φ(l)B(l))/P."""
    at_low, at_high = end_densities(low, high)
    low, high = np.where(at_low > 0, low, 0), np.where(at_high > 0, high, 0)
    lower, upper = _basis(low), _basis(high)
    score = at_high * upper - at_low * lower
    bend = (upper * (count * high * at_high)) @ upper.T - (lower * (count * low * at_low)) @ lower.T
    return np.vstack([score @ count, (score * count) @ score.T + bend])
