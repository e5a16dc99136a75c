"""Is it Gaussian, and are the observations independent? NaN marks a test that does not apply."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from gausslab.core.arrays import Array, Integers
from gausslab.core.estimates import Fit, JointFit
from gausslab.core.shapiro import shapiro_wilk
from gausslab.core.theory import normal_distribution, normal_quantile

SHAPIRO_LIMIT = 5_000  # Royston's p-value is calibrated up to here
_CHUNK = 1 << 16


@dataclass(frozen=True)
class Test:
    statistic: float = math.nan
    p: float = math.nan


@dataclass(frozen=True)
class Shape:
    shapiro: Test = Test()
    jarque_bera: Test = Test()
    serial: Test = Test()
    skewness: float = math.nan
    excess_kurtosis: float = math.nan


@dataclass(frozen=True)
class Mardia:
    skewness: Test = Test()
    kurtosis: Test = Test()


def standardised(values: Array, fit: Fit) -> Array:
    """(x − μ_ML)/σ_ML. Halving first keeps the difference in range."""
    z = values / 2
    z -= fit.mean / 2
    z /= fit.sd_ml / 2
    return z


def shape(values: Array, fit: Fit) -> Shape:
    """Shapiro–Wilk up to its limit, and Jarque–Bera, which needs a large sample, beyond it."""
    n = fit.n
    if n < 3 or fit.degenerate:
        return Shape()
    third = fourth = lagged = 0.0
    for start in range(0, n, _CHUNK):
        z = standardised(values[start : start + _CHUNK + 1], fit)
        lagged += float(z[1:] @ z[:-1])
        squares = np.square(z[:_CHUNK])
        third += float(squares @ z[:_CHUNK])
        fourth += float(squares @ squares)
    skewness, excess, correlation = third / n, fourth / n - 3, lagged / n
    # Under independence the lag-1 autocorrelation has mean −1/N and variance (N−2)²/(N²(N−1)).
    serial = Test(correlation, _two_sided((correlation + 1 / n) * n * math.sqrt(n - 1) / (n - 2)))
    if n <= SHAPIRO_LIMIT:
        return Shape(Test(*shapiro_wilk(standardised(values, fit))), Test(), serial, skewness, excess)
    statistic = n / 6 * (skewness**2 + excess**2 / 4)
    return Shape(Test(), Test(statistic, math.exp(-statistic / 2)), serial, skewness, excess)


def mardia(rows: Array, fit: JointFit) -> Mardia:
    """Multivariate skewness and kurtosis with divisor N, from rows (N, D) and their full-rank fit."""
    n, dim = rows.shape
    if fit.rank < dim or n < dim + 2:
        return Mardia()
    whiten = np.linalg.inv(np.linalg.cholesky(fit.correlation)).T
    third, fourth = np.zeros((dim, dim, dim)), 0.0
    step = max(_CHUNK // dim, 1024)
    for start in range(0, n, step):
        z = np.asfortranarray((rows[start : start + step] - fit.mean) / fit.sd_ml @ whiten)
        fourth += float(np.square(np.einsum("ij,ij->i", z, z)).sum())
        for i in range(dim):
            third[i] += (z * z[:, i, None]).T @ z
    chi_squared = float(np.square(third / n).sum()) * n / 6
    z_score = (fourth / n - dim * (dim + 2)) / math.sqrt(8 * dim * (dim + 2) / n)
    p = float(scipy.special.chdtrc(dim * (dim + 1) * (dim + 2) / 6, chi_squared))
    return Mardia(Test(chi_squared, p), Test(z_score, _two_sided(z_score)))


def order_statistics(ranks: Integers, n: int, level: float) -> tuple[Array, Array, Array]:
    """Where the k-th smallest of N standard normals falls (k from 0): Blom's position, and a band."""
    k = ranks + 1.0
    low, high = (scipy.special.betaincinv(k, n + 1 - k, q) for q in ((1 - level) / 2, (1 + level) / 2))
    return normal_quantile((k - 0.375) / (n + 0.25)), normal_quantile(low), normal_quantile(high)


def verdict(found: Shape, n: int) -> str:
    """One sentence that claims no more than the tests show."""
    name, test = ("Shapiro–Wilk", found.shapiro) if n <= SHAPIRO_LIMIT else ("Jarque–Bera", found.jarque_bera)
    if math.isnan(test.p):
        return "The shape cannot be judged: that takes at least three values, not all equal."
    evidence = f"{name} {p_text(test.p)}"
    if test.p >= 0.05:
        text = f"The values are consistent with a Gaussian ({evidence})"
        text += ", though so few could hide a large departure" if n < 30 else ", which does not prove one"
    elif n > SHAPIRO_LIMIT and abs(found.skewness) < 0.1 and abs(found.excess_kurtosis) < 0.2:
        text = f"So many values reveal a departure from a Gaussian ({evidence}), but it is slight"
    else:
        strength = "some" if test.p >= 0.01 else "strong"
        text = (
            f"There is {strength} evidence against a Gaussian ({evidence}), so treat the intervals with care"
        )
    if found.serial.p < 0.01 and abs(found.serial.statistic) > 0.05:
        text += (
            f"; neighbouring rows are correlated (r = {found.serial.statistic:.2f}), so unless the file is"
            " sorted they are not independent, as the tests and intervals assume"
        )
    return text + "."


def p_text(p: float) -> str:
    return "p < 1e-300" if p < 1e-300 else f"p = {p:#.2g}"


def _two_sided(z: float) -> float:
    return float(2 * normal_distribution(-abs(z)))
