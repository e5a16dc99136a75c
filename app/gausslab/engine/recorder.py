"""Thins a long trace into a few hundred buckets of steps, in constant memory."""

from dataclasses import dataclass

import numpy as np

from gausslab.core.arrays import Array, Integers

_BUCKETS = 300


@dataclass(frozen=True, eq=False)
class Stretch:
    """How a stretch of consecutive steps falls into buckets."""

    buckets: slice
    starts: Integers  # each bucket's first and last step, as positions in the stretch
    ends: Integers


class Series:
    """Each bucket's last value and, on request, its extremes. NaN where nothing has been stored."""

    def __init__(self, buckets: int, shape: tuple[int, ...], extremes: bool) -> None:
        self.values = np.full((buckets, *shape), np.nan)
        self.extremes = (self.values.copy(), self.values.copy()) if extremes else ()

    def put(self, stretch: Stretch, values: Array) -> None:
        """Stores one value per bucket of the stretch."""
        self.values[stretch.buckets] = values

    def keep(self, stretch: Stretch, values: Array) -> None:
        """Thins one value per step of the stretch."""
        self.put(stretch, values[stretch.ends])
        for store, pick in zip(self.extremes, (np.fmin, np.fmax), strict=False):
            kept = store[stretch.buckets].reshape(-1)
            pick(kept, pick.reduceat(values.reshape(-1), stretch.starts), out=kept)


class Recorder:
    """Cuts a run's steps into buckets. The newest bucket may be partly full."""

    def __init__(self, total: int, linear: bool = False) -> None:
        spaced = np.r_[np.geomspace(1, total, _BUCKETS), np.linspace(1, total, _BUCKETS if linear else 0)]
        midway = [max(total // 2, 1), total // 2 + 1] if linear else []
        # The last step of each bucket.
        self._edges: Integers = np.unique(np.r_[spaced.round(), midway].astype(np.int64))

    def series(self, *shape: int, extremes: bool = False) -> Series:
        """Only one number per step can have extremes."""
        return Series(len(self._edges), shape, extremes)

    def stretch(self, done: int, count: int) -> Stretch:
        first, last = np.searchsorted(self._edges, [done + 1, done + count]).tolist()
        ends = np.minimum(self._edges[first : last + 1] - done, count) - 1
        return Stretch(slice(first, last + 1), np.r_[0, ends[:-1] + 1], ends)

    def steps(self, done: int) -> Integers:
        """The last step of each bucket that has been reached; a series has one value for each."""
        return self._edges[: int(np.searchsorted(self._edges, done)) + (done > 0)].clip(max=done)
