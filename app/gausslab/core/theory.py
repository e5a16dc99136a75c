"""Exact sampling theory, in units of the true σ. Sample sizes may be arrays."""

import math

import numpy as np
import scipy
from numpy.typing import ArrayLike

from gausslab.core.arrays import Array

Z95 = 1.959963984540054  # the standard normal's 97.5% quantile
_SMALL_C4 = np.array(
    [math.nan] + [math.gamma(k / 2 + 0.5) / math.gamma(k / 2) / (k / 2) ** 0.5 for k in range(1, 61)]
)


def c4(n: ArrayLike) -> Array:
    """E[s]/σ = √(2/(N−1)) Γ(N/2)/Γ((N−1)/2), for Gaussian data. NaN at N = 1.

    From N = 62 on, Stirling's series for its logarithm is exact to the last digit.
    """
    h = freedom(n) / 2
    series = np.exp(-1 / (8 * h) + 1 / (192 * h**3) - 1 / (640 * h**5) + 17 / (14336 * h**7))
    return np.where(h <= 30, _SMALL_C4[np.nan_to_num(2 * h).clip(0, 60).astype(int)], series)


def freedom(n: ArrayLike) -> Array:
    """N − 1, or NaN where that is zero."""
    size = np.asarray(n, np.float64)
    return np.where(size > 1, size - 1, np.nan)


def scatter_variance(n: ArrayLike, kurtosis: float = 3) -> Array:
    """Var(S)/σ⁴ = (N−1)²κ/N − (N−1)(N−3)/N, which is 2(N−1) for a Gaussian."""
    size = np.asarray(n, np.float64)
    return (size - 1) * ((size - 1) * kurtosis - (size - 3)) / size


def ml_variance_error(n: ArrayLike) -> Array:
    """The root-mean-square error of σ²_ML/σ² for Gaussian data: √(2N−1)/N."""
    size = np.asarray(n, np.float64)
    return np.sqrt(2 * size - 1) / size


def ml_variance_band(n: ArrayLike, level: float = 0.95) -> tuple[Array, Array]:
    """The central range of σ²_ML/σ² ~ χ²_{N−1}/N, which is just 0 at N = 1."""
    tail = (1 - level) / 2
    low, high = (np.nan_to_num(scipy.special.chdtri(freedom(n), q)) / np.asarray(n) for q in (1 - tail, tail))
    return low, high


def ml_variance_error_quantile(n: ArrayLike, share: float) -> Array:
    """The bound that |σ²_ML/σ² − 1| stays below in `share` of Gaussian samples, by bisection."""
    size, k = np.asarray(n, np.float64), freedom(n)
    low, high = np.zeros_like(size), 8 * ml_variance_error(size)
    for _ in range(40):
        mid = (low + high) / 2
        inside = scipy.special.chdtr(k, size * (1 + mid)) - scipy.special.chdtr(k, size * (1 - mid).clip(0))
        low, high = np.where(inside < share, mid, low), np.where(inside < share, high, mid)
    return np.where(size > 1, high, 1.0)


def normal_quantile(share: ArrayLike) -> Array:
    return np.asarray(scipy.special.ndtri(np.asarray(share, np.float64)), np.float64)


def normal_distribution(z: ArrayLike) -> Array:
    return np.asarray(scipy.special.ndtr(np.asarray(z, np.float64)), np.float64)


def ml_variance_density(ratio: Array, n: int) -> Array:
    """The density of σ²_ML/σ² at `ratio` > 0, for Gaussian data and N ≥ 2."""
    half, w = (n - 1) / 2, ratio * n / 2
    return np.exp((half - 1) * np.log(w) - w - math.lgamma(half)) * (n / 2)


def naive_coverage(n: int, z: float) -> float:
    """How often μ_ML ± z σ_ML holds the next Gaussian observation."""
    return float(2 * scipy.special.stdtr(n - 1, z * math.sqrt((n - 1) / (n + 1))) - 1)


def naive_mean_coverage(n: int, z: float) -> float:
    """How often μ_ML ± z σ_ML/√N holds the true mean, for Gaussian data."""
    return float(2 * scipy.special.stdtr(n - 1, z * math.sqrt((n - 1) / n)) - 1)


def log_determinant_bias(n: int, dim: int) -> float:
    """E ln|Σ_ML| − ln|Σ| = D ln(2/N) + Σ_i ψ((N−i)/2). NaN unless N > D."""
    if n <= dim:
        return math.nan
    return float(dim * math.log(2 / n) + scipy.special.digamma((n - np.arange(1, dim + 1)) / 2).sum())
