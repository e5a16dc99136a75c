"""The autocorrelation of a column at many lags."""

import math
from dataclasses import dataclass

import numpy as np

from gausslab.core.arrays import Array, Integers
from gausslab.core.checks.diagnosis import Diagnosis
from gausslab.core.checks.sums import CHUNK, standardised
from gausslab.core.theory import Z95

_LAGS = 40


@dataclass(frozen=True, eq=False)
class Correlogram:
    lags: Integers  # from 1, evenly spaced
    correlations: Array
    band: tuple[Array, Array]  # holds each with a chance of 95% if the rows are independent
    within: str | None  # the label whose groups' means were removed first


def correlogram(diagnosis: Diagnosis) -> Correlogram | None:
    """rₖ = Σzᵢzᵢ₊ₖ/Σzᵢ² at up to 40 lags within N/4, spaced more widely if the memory is long.

    None for a frequency table, for fewer than four values, and without spread.
    """
    fit, grouping = diagnosis.fit, diagnosis.order.grouping
    n = fit.n
    if diagnosis.count is not None or n < 4 or fit.degenerate:
        return None
    z = standardised(diagnosis.values, fit.mean, fit.sd_ml)
    z = grouping.removed_from(z) if grouping else z - z.mean()
    scatter = float(z @ z)
    if scatter < 1e-12 * n:
        return None
    stride = max(int(min(2 * n / diagnosis.effective_n, n / 4) / _LAGS), 1)
    lags = 1 + stride * np.arange(min(_LAGS, n // 4))
    products = np.zeros(len(lags))
    for start in range(0, n, CHUNK):
        for place, lag in enumerate(lags.tolist()):
            later = z[start + lag : start + lag + CHUNK]
            products[place] += later @ z[start : start + len(later)]
    if grouping:
        centre = np.array([grouping.expected_correlation(lag) for lag in lags.tolist()])
    else:
        centre = -(n - lags) / (n * (n - 1.0))
    margin = Z95 * np.sqrt(n - lags) / math.sqrt(n * (n + 2))
    within = grouping.blocks.name if grouping else None
    return Correlogram(lags, products / scatter, (centre - margin, centre + margin), within)
