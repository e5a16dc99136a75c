"""The least, middle and greatest of a column."""

import math
from dataclasses import dataclass

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.checks.ranked import Ranked
from gausslab.core.intervals import Interval
from gausslab.core.observations import Observations

_SORTED, _CHUNK = 20_000, 1 << 16
_UNKNOWN = (math.nan, math.nan)


@dataclass(frozen=True)
class Extent:
    """Each lies between two ends, which are equal unless bounds hide it."""

    minimum: Interval = _UNKNOWN
    median: Interval = _UNKNOWN
    maximum: Interval = _UNKNOWN


def extent(observations: Observations) -> Extent:
    """From observations that are all present."""
    if not len(observations):
        return Extent()
    lows = _three(observations.low, observations.count)
    highs = lows if observations.high is None else _three(observations.high, observations.count)
    return Extent(*zip(lows, highs, strict=True))


def exactly(ends: Interval) -> float:
    return ends[0] if ends[0] == ends[1] else math.nan


def _three(values: Array, count: Array | None) -> tuple[float, float, float]:
    four = _unsorted(values) if count is None and len(values) > _SORTED else None
    if four is None:
        ranked = Ranked.of(values, count)
        four = ranked.at([0, (ranked.n - 1) // 2, ranked.n // 2, ranked.n - 1]).tolist()
    least, below, above, greatest = four
    return least, below if below == above else below / 2 + above / 2, greatest


def _unsorted(values: Array) -> list[float] | None:
    """One pass, which keeps only the values near a sample's median. None if that sample misled."""
    n, sample = len(values), np.sort(values[:: len(values) // _SORTED])
    reach = 3 * math.isqrt(len(sample))  # six standard errors of its median's rank
    low, high = sample[len(sample) // 2 - reach], sample[len(sample) // 2 + reach]
    least, greatest, under, near = math.inf, -math.inf, 0, []
    for start in range(0, n, _CHUNK):
        part = values[start : start + _CHUNK]
        least, greatest, below = min(least, part.min()), max(greatest, part.max()), part < low
        under += int(np.count_nonzero(below))
        near.append(part.compress((part <= high) ^ below))
    middle, ranks = np.concatenate(near), [(n - 1) // 2 - under, n // 2 - under]
    if ranks[0] < 0 or ranks[1] >= len(middle):
        return None
    middle.partition(ranks)
    return [float(least), *middle[ranks].tolist(), float(greatest)]
