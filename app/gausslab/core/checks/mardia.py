"""Mardia's tests of a joint Gaussian, in their finite-sample forms."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from gausslab.core.arrays import Array
from gausslab.core.checks.significance import UNTESTED, Test, two_sided
from gausslab.core.estimates import JointFit

_CHUNK = 1 << 16


@dataclass(frozen=True)
class Mardia:
    skewness: Test = UNTESTED
    kurtosis: Test = UNTESTED


def mardia(rows: Array, fit: JointFit) -> Mardia:
    """From rows (N, D) and their fit, with divisor N. NaN unless the rank is full and N > max(D + 1, 3).

    Skewness: χ² = b₁(D+1)(N+1)(N+3)/(6((N+1)(D+1) − 6)). Kurtosis: b₂ less its exact mean, over its exact sd.
    """
    n, dim = rows.shape
    if fit.rank < dim or n < max(dim + 2, 4):
        return Mardia()
    whiten = np.linalg.inv(np.linalg.cholesky(fit.correlation)).T
    third, fourth = np.zeros((dim, dim, dim)), 0.0
    step = max(_CHUNK // dim, 1024)
    for start in range(0, n, step):
        z = np.asfortranarray((rows[start : start + step] - fit.mean) / fit.sd_ml @ whiten)
        fourth += float(np.square(np.einsum("ij,ij->i", z, z)).sum())
        for i in range(dim):
            third[i] += (z * z[:, i, None]).T @ z
    skewness = float(np.square(third / n).sum())
    chi_squared = skewness * (dim + 1) * (n + 1) * (n + 3) / (6 * ((n + 1) * (dim + 1) - 6))
    p = float(scipy.special.chdtrc(dim * (dim + 1) * (dim + 2) / 6, chi_squared))
    limit = dim * (dim + 2)
    variance = 8 * limit * (n - 3) * (n - dim - 1) * (n - dim + 1) / ((n + 1) ** 2 * (n + 3) * (n + 5))
    z_score = (fourth / n - limit * (n - 1) / (n + 1)) / math.sqrt(variance)
    return Mardia(Test(chi_squared, p), Test(z_score, two_sided(z_score)))
