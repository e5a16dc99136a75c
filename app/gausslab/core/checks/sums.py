"""One pass over a column, in pieces that fit the cache: its powers, and what its order shows."""

import math
from dataclasses import dataclass

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.progress import Progress, unwatched

CHUNK = 1 << 15
_STRETCHES = 512


@dataclass(frozen=True)
class Powers:
    """The first four moments, with divisor N. Without spread the last two are NaN."""

    n: int
    mean: float
    sd: float
    skewness: float
    excess_kurtosis: float

    @staticmethod
    def of(n: int, centre: float, unit: float, sums: Array) -> "Powers":
        """From Σz to Σz⁴, with z = (x − centre)/unit and the centre within about one sd of the mean."""
        a, b, c, d = (sums / n).tolist()
        variance = b - a * a
        if not variance > 0:
            return Powers(n, centre, 0.0, math.nan, math.nan)
        third, fourth = c - 3 * a * b + 2 * a**3, d - 4 * a * c + 6 * a * a * b - 3 * a**4
        sd = math.sqrt(variance)
        return Powers(n, centre + a * unit, sd * unit, third / sd**3, fourth / variance**2 - 3)


@dataclass(frozen=True, eq=False)
class Sums:
    """The last five fields are of z, the values standardised to mean 0 and variance 1."""

    powers: Powers
    extremes: Array  # the least and the greatest value
    lagged: float  # the lag-1 autocorrelation, Σzᵢzᵢ₊₁/N
    ends: tuple[float, float]  # the first and the last z
    edges: Array  # the rows that divide the column into at most 512 nearly equal stretches
    stretches: Array  # Σz in each
    squares: Array  # Σ(z² − 1) in each


def standardised(values: Array, centre: float, unit: float) -> Array:
    """(x − centre)/unit, for any unit above 0. Extreme units are first scaled by a power of two."""
    if not 1e-150 < unit < 1e150:
        unit, exponent = math.frexp(unit)
        values, centre = np.ldexp(values, -exponent), math.ldexp(centre, -exponent)
    z = values - centre
    z *= 1 / unit
    return z


def sums_of(values: Array, centre: float, unit: float, progress: Progress = unwatched) -> Sums:
    """For values that are not all equal, with `centre` and `unit` near their mean and sd."""
    n = len(values)
    parts = min(n, _STRETCHES)
    edges = np.arange(parts + 1) * n // parts
    first, second = np.empty(parts), np.empty(parts)
    third = fourth = lagged = 0.0
    least, greatest = math.inf, -math.inf
    step = max(CHUNK * parts // n, 1)
    for part in range(0, parts, step):
        local = edges[part : part + step + 1]
        start, stop = int(local[0]), int(local[-1])
        progress(start / n)
        piece = values[start : stop + 1]
        z = standardised(piece, centre, unit)
        least, greatest = min(least, piece.min()), max(greatest, piece.max())
        lagged += float(z[1:] @ z[:-1])
        z, starts = z[: stop - start], local[:-1] - start
        squares = z * z
        first[part : part + step] = np.add.reduceat(z, starts)
        second[part : part + step] = np.add.reduceat(squares, starts)
        third += float(squares @ z)
        fourth += float(squares @ squares)
    # At a large offset the centre's own rounding is a visible share of the sd, so z is centred again.
    total, scatter, sizes = float(first.sum()), float(second.sum()), edges[1:] - edges[:-1]
    mean = total / n
    variance = scatter / n - mean * mean
    sd = math.sqrt(variance)
    head, tail = (standardised(values[:: n - 1], centre, unit) - mean).tolist()
    return Sums(
        powers=Powers.of(n, centre, unit, np.array([total, scatter, third, fourth])),
        extremes=np.array([least, greatest]),
        lagged=(lagged + mean * (head + tail) - (n - 1) * mean * mean) / (n * variance),
        ends=(head / sd, tail / sd),
        edges=edges.astype(np.float64),
        stretches=(first - mean * sizes) / sd,
        squares=(second - 2 * mean * first + (mean * mean - variance) * sizes) / variance,
    )
