"""The Shapiro–Wilk test, by Royston's approximations (Applied Statistics algorithm AS R94, 1995).

scipy has it too, but importing `scipy.stats` takes longer than all the rest of fitting a small file.
"""

import math
from functools import lru_cache

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.theory import normal_distribution, normal_quantile

# Polynomials, highest power first: corrections to the two outermost weights, in 1/√N; then the mean and the
# log standard deviation of the transformed statistic, in N for small samples and in ln N for the others.
_CORRECTIONS = (
    (-2.706056, 4.434685, -2.071190, -0.147981, 0.221157, 0),
    (-3.582633, 5.682633, -1.752461, -0.293762, 0.042981, 0),
)
_SMALL = (-6.714e-4, 0.025054, -0.39978, 0.5440), (-0.0020322, 0.062767, -0.77857, 1.3822)
_LARGE = (0.0038915, -0.083751, -0.31082, -1.5861), (0.0030302, -0.082676, -0.4803)


def shapiro_wilk(z: Array) -> tuple[float, float]:
    """W, the squared correlation of 3 to 5,000 standardised values with the weights; and its p-value."""
    n, ordered = len(z), np.sort(z - z.mean())
    w = min(float((_weights(n) @ ordered) ** 2 / (ordered @ ordered)), 1.0)
    if n == 3 or w == 1:  # exact
        return w, max(6 / math.pi * (math.asin(math.sqrt(w)) - math.pi / 3), 0.0)
    y = math.log1p(-w)
    if n <= 11:
        y = -math.log(0.459 * n - 2.273 - y)
    mean, log_sd = (
        np.polyval(each, n if n <= 11 else math.log(n)) for each in (_SMALL if n <= 11 else _LARGE)
    )
    return w, float(normal_distribution((mean - y) / math.exp(log_sd)))


@lru_cache(maxsize=64)
def _weights(n: int) -> Array:
    """Blom's normal scores with their ends corrected, scaled to length 1."""
    weights = normal_quantile((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    weights /= np.linalg.norm(weights)
    ends = 0 if n == 3 else 1 if n <= 5 else 2
    for place in range(ends):
        weights[place] -= np.polyval(_CORRECTIONS[place], n**-0.5)
        weights[-1 - place] = -weights[place]
    inner = weights[ends : n - ends]
    inner *= math.sqrt(1 - 2 * weights[:ends] @ weights[:ends]) / np.linalg.norm(inner)
    return weights
