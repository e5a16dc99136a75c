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


class Recorder:
    """Keeps each bucket's last value and, on request, its extremes. The newest bucket may be partly full."""

    def __init__(self, total: int, linear: bool = False) -> None:
        spaced = np.r_[np.geomspace(1, total, _BUCKETS), np.linspace(1, total, _BUCKETS if linear else 0)]
        midway = [max(total // 2, 1), total // 2 + 1] if linear else []
        # The last step of each bucket.
        self._edges: Integers = np.unique(np.r_[spaced.round(), midway].astype(np.int64))
        self._series: dict[str, Array] = {}

    def stretch(self, done: int, count: int) -> Stretch:
        first, last = np.searchsorted(self._edges, [done + 1, done + count]).tolist()
        ends = np.minimum(self._edges[first : last + 1] - done, count) - 1
        return Stretch(slice(first, last + 1), np.r_[0, ends[:-1] + 1], ends)

    def put(self, name: str, stretch: Stretch, values: Array) -> None:
        """Stores one value per bucket of the stretch."""
        self._store(name, values.shape[1:])[stretch.buckets] = values

    def keep(self, name: str, stretch: Stretch, values: Array, extremes: bool = False) -> None:
        """Thins one value per step of the stretch."""
        self.put(name, stretch, values[stretch.ends])
        for suffix, pick in (("low", np.fmin), ("high", np.fmax)) if extremes else ():
            kept = self._store(f"{name} {suffix}", ())[stretch.buckets]
            pick(kept, pick.reduceat(values, stretch.starts), out=kept)

    def steps(self, done: int) -> Integers:
        return self._edges[: int(np.searchsorted(self._edges, done)) + (done > 0)].clip(max=done)

    def get(self, name: str, done: int, shape: tuple[int, ...] = ()) -> Array:
        """One value for each of `steps(done)`; NaN if the series is not kept."""
        return self._store(name, shape)[: len(self.steps(done))].copy()

    def _store(self, name: str, shape: tuple[int, ...]) -> Array:
        if name not in self._series:
            self._series[name] = np.full((len(self._edges), *shape), np.nan)
        return self._series[name]
