"""Turnbull's distribution function: the maximum-likelihood one of no assumed shape, for data with bounds.

For exact values it is the empirical distribution function, and with bounds on one side Kaplan and Meier's.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from gausslab.core.arrays import Array, Integers
from gausslab.core.observations import Observations
from gausslab.core.progress import Progress, unwatched

_MOST_ENDS = 1000  # more distinct ends than this move to the nearest point of a grid
_GRID = 600
_ITERATIONS = 300


@dataclass(frozen=True, eq=False)
class Steps:
    """Step j rises to `cumulative[j]` somewhere from `low[j]` to `high[j]`: the data do not say where.

    The steps are in order and do not overlap. One at an exact value has equal ends; the outer may be ±inf.
    """

    low: Array
    high: Array
    cumulative: Array

    @property
    def share(self) -> Array:
        return np.diff(self.cumulative, prepend=0)

    def plotting_positions(self) -> tuple[Array, Array]:
        """Values, and shares strictly between 0 and 1, for a Q–Q plot.

        An exact value takes the middle of its step, and an interval the top of its step at its high end.
        """
        position = self.cumulative - np.where(self.low == self.high, self.share / 2, 0)
        inside = (position > 0) & (position < 1)
        return self.high[inside], position[inside]


def turnbull(observations: Observations, progress: Progress = unwatched) -> Steps:
    """Bounds and intervals exclude their ends, so `<1` lies below an exact 1, and adjacent bins are apart."""
    data = observations[observations.present]
    if not len(data):
        return Steps(np.empty(0), np.empty(0), np.empty(0))
    grid = _grid(np.r_[data.low, data.upper])
    progress(0.1)
    # Place 2k is the point grid[k], and place 2k + 1 is the gap after it.
    lower, upper = _nearest(grid, data.low), _nearest(grid, data.upper)
    first, last = 2 * lower + (lower < upper), 2 * upper - (lower < upper)
    progress(0.2)
    # All mass lies where a first place is followed by a last one, with no other between them.
    starts, stops = np.flatnonzero(np.bincount(first)), np.flatnonzero(np.bincount(last))
    stops = np.unique(stops[np.searchsorted(stops, starts)])
    starts = starts[np.searchsorted(starts, stops, side="right") - 1]
    places, size = np.arange(2 * len(grid)), len(stops) + 1
    pair = np.searchsorted(starts, places)[first] * size + np.searchsorted(stops, places, side="right")[last]
    count = np.bincount(pair, data.weights)
    pairs = np.flatnonzero(count)
    cumulative = _maximise(pairs // size, pairs % size, count[pairs] / count.sum(), size, progress)
    rises = np.diff(cumulative) > 0
    return Steps(grid[starts // 2][rises], grid[(stops + 1) // 2][rises], cumulative[1:][rises])


def _grid(ends: Array) -> Array:
    """The distinct ends between −inf and inf; of very many, some whose ranks crowd in the tails."""
    ordered = np.sort(ends[np.isfinite(ends)])
    grid = np.unique(ordered)
    if len(grid) > _MOST_ENDS:
        reach = -scipy.special.ndtri(0.25 / len(ordered))
        ranks = scipy.special.ndtr(np.linspace(-reach, reach, _GRID)) * len(ordered)
        grid = np.unique(ordered[ranks.astype(np.int64)])
    return np.asarray(np.r_[-np.inf, grid, np.inf])


def _nearest(grid: Array, ends: Array) -> Integers:
    above = np.searchsorted(grid, ends)
    with np.errstate(invalid="ignore"):
        return np.asarray(above - (np.abs(ends - grid[above - 1]) < grid[above] - ends))


def _maximise(start: Integers, stop: Integers, weight: Array, size: int, progress: Progress) -> Array:
    """The rising F (size,), from 0 to 1, that maximises Σ weight · ln(F[stop] − F[start]).

    EM alone is very slow here, so it alternates with the iterative convex minorant: a Newton step with a
    diagonal Hessian, made monotone. At the maximum no step's EM factor exceeds 1.
    """

    def slope(ratio: Array) -> Array:
        return np.asarray(np.bincount(stop, ratio, size) - np.bincount(start, ratio, size), np.float64)

    cumulative = np.linspace(0, 1, size)
    for iteration in range(_ITERATIONS):
        progress(1 - 0.8 * 0.95**iteration)
        factor = -np.cumsum(slope(weight / (cumulative[stop] - cumulative[start])))[:-1]
        if factor.max() < 1 + 1e-7:
            break
        cumulative[1:] = np.cumsum(np.diff(cumulative) * factor)
        cumulative /= cumulative[-1]
        mass = cumulative[stop] - cumulative[start]
        bend = sum(np.bincount(end, weight / mass**2, size) for end in (start, stop)) + np.zeros(size)
        target = cumulative + slope(weight / mass) / bend
        trial = np.r_[0, _monotone(target[1:-1], bend[1:-1]).clip(0, 1), 1]
        for _ in range(10):
            new_mass = trial[stop] - trial[start]
            if new_mass.min() > 0 and weight @ np.log(new_mass / mass) >= 0:
                cumulative = trial
                break
            trial = (trial + cumulative) / 2
    return cumulative


def _monotone(values: Array, weights: Array) -> Array:
    """The nearest rising sequence in weighted least squares, by pooling adjacent violators."""
    pools: list[tuple[float, float, int]] = []
    for value, weight in zip(values.tolist(), weights.tolist(), strict=True):
        length = 1
        while pools and pools[-1][0] >= value:
            before, its_weight, its_length = pools.pop()
            weight, length = weight + its_weight, length + its_length
            value += (before - value) * its_weight / weight
        pools.append((value, weight, length))
    return np.repeat([pool[0] for pool in pools], np.array([pool[2] for pool in pools], np.int64))
