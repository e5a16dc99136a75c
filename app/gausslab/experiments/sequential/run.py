"""Runs the sequential estimators along one stream in detail, and along many more for their errors."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from gausslab.core import sequential
from gausslab.core.arrays import Array
from gausslab.core.tallies import power_sums
from gausslab.engine.pool import Pool
from gausslab.engine.recorder import Recorder, Stretch
from gausslab.engine.streams import CHUNK, Purpose, source
from gausslab.experiments.sequential.robbins_monro import RobbinsMonro
from gausslab.experiments.sequential.walk import Feed, Walk

FAN = 30  # runs whose paths are kept
_WIDEST = 1 << 14  # runs that move side by side
_FORGOTTEN = 1e-100  # a bias below this counts as 0 for good, which saves its recursion


@dataclass(frozen=True)
class SequentialPlan:
    feed: Feed
    method: RobbinsMonro
    total: int
    runs: int = 1
    jump: float = 0.0

    def start(self) -> "SequentialRun":
        return SequentialRun(self)


class SequentialRun(Walk):
    """A walk in one dimension, with its averages, its exact theory, and the other runs beside it."""

    def __init__(self, plan: SequentialPlan) -> None:
        self.plan, method = plan, plan.method
        self.failed_runs = 0  # those whose mean has no value any more
        self._expected, self._noise, self._iterate_sums = method.start, 0.0, [0.0, 0.0]
        width = min(max(-(-plan.runs // 4), 2048), _WIDEST)
        self._others = [
            _Runs(plan, first, min(width, plan.runs - first)) for first in range(1, plan.runs, width)
        ]
        self._stepped: list[_Outcome] = []  # those of the others that have taken the coming stretch
        stride = max(min(2 * CHUNK // plan.runs, CHUNK // min(plan.runs, width)), 1)
        if not method.linear:  # that step is a Python loop, so its stretches are short
            stride = min(stride, 128 // len(self._others) + 1 if self._others else CHUNK // 16)
        recorder = Recorder(plan.total, linear=plan.jump != 0)
        super().__init__(
            plan.feed, recorder, stride, np.array([method.start]), np.array([[method.start_variance]])
        )
        self.averaged = recorder.series(extremes=True), recorder.series(extremes=True)  # mean, variance
        self.previous_mean, self.previous_variance = recorder.series(), recorder.series()
        self.truth, self.observation, self.gain = recorder.series(), recorder.series(), recorder.series()
        self.expected, self.noise = recorder.series(), recorder.series()
        self.errors, self.fan = recorder.series(3, 3), recorder.series(min(plan.runs, FAN))

    def _step(self, n: Array, stretch: Stretch, pool: Pool) -> None:
        """With so many runs that they take several calls, a stretch is one observation."""
        plan = self.plan
        truth = np.where(n > plan.total // 2, plan.jump, 0) if plan.jump else np.broadcast_to(0.0, len(n))
        batch = self._others[len(self._stepped) :][: 2 * CHUNK // _WIDEST]
        self._stepped += pool.each([partial(runs.step, n, truth, stretch) for runs in batch])
        if len(self._stepped) < len(self._others):
            return
        # A recursion holds the interpreter lock, so each is paired with long calls that do not need it.
        x, gains = pool.both(partial(self._observe, len(n)), partial(self._theory, n, truth, stretch))
        if plan.jump and not plan.feed.arrivals:
            x += truth[:, None]
        paths, running = pool.both(
            partial(self._iterate, x, gains, stretch), partial(self._run, x, n, stretch)
        )
        mean, variance = (path.reshape(-1) for path in paths)
        averaged, _ = pool.both(
            partial(self._average, 0, mean[1:], n, stretch),
            partial(self._average, 1, variance[1:], n, stretch),
        )
        own = np.array([mean[1:][stretch.ends], averaged, running[stretch.ends, 0]])[..., None]
        outcomes, self._stepped = [_Outcome.of(own, truth[stretch.ends]), *self._stepped], []
        self.errors.put(stretch, np.sum([each.errors for each in outcomes], axis=0).T)
        self.fan.put(stretch, np.hstack([each.fan for each in outcomes[:2]])[:, :FAN])
        self.truth.keep(stretch, truth)
        self.observation.keep(stretch, x[:, 0])
        self.previous_mean.keep(stretch, mean[:-1])
        self.previous_variance.keep(stretch, variance[:-1])
        self.failed_runs = plan.runs - sum(int(each.errors[2, 0, -1]) for each in outcomes)
        self.done += len(n)

    def _theory(self, n: Array, truth: Array, stretch: Stretch) -> Array:
        """Keeps the exact mean and variance of the Robbins–Monro mean, and gives the gains."""
        method = self.plan.method
        gains = method.schedule.at(n)
        self.gain.keep(stretch, gains)
        if method.linear and not self.plan.feed.arrivals:
            effective = method.effective(gains)
            noise, expected = sequential.noise_variance(effective, self._noise)[1:], truth
            if abs(self._expected) > _FORGOTTEN or truth[-1]:
                expected = sequential.follow(truth, effective, self._expected)[1:]
            self._noise, self._expected = noise[-1], expected[-1]
            self.noise.keep(stretch, noise)
            kept = expected[stretch.ends]
            self.expected.put(stretch, np.where(np.abs(kept) <= _FORGOTTEN, 0, kept))
        return gains

    def _paths(self, x: Array, gains: Array) -> tuple[Array, Array]:
        method = self.plan.method
        if method.plain_variance is None and not method.known_variance:
            return super()._paths(x, gains)
        mean, variance = method.follow(x[:, 0], gains, self._mean.item(), self._covariance.item())
        return mean[:, None], (np.ones_like(mean) if variance is None else variance)[:, None, None]

    def _average(self, which: int, iterates: Array, n: Array, stretch: Stretch) -> Array:
        """Keeps the Polyak–Ruppert average of the mean (0) or the variance (1), and gives it per bucket."""
        sums = sequential.running_sum(iterates, self._iterate_sums[which])[1:]
        self._iterate_sums[which] = float(sums[-1])
        sums /= n
        self.averaged[which].keep(stretch, sums)
        return sums[stretch.ends]

    def _first_failure(self, mean: Array, covariance: Array) -> tuple[int, str] | None:
        mean, variance = mean.reshape(-1), covariance.reshape(-1)
        # Natural scaling never divides by the variance, so there 0 does no harm.
        lowest = 0.0 if self.plan.method.linear else np.finfo(np.float64).smallest_subnormal
        if variance.min() >= lowest and np.isfinite(mean[-1]) and np.isfinite(variance[-1]):
            return None
        finite = np.isfinite(mean) & np.isfinite(variance)
        first = int(np.argmin(finite & (variance >= lowest)))
        overflowed = "the variance overflowed" if np.isfinite(mean[first]) else "the mean overflowed"
        return first, "the variance fell to zero or below" if finite[first] else overflowed


@dataclass(frozen=True, eq=False)
class _Outcome:
    """What some runs add to the record of a stretch."""

    errors: Array  # Σe², Σe⁴ and the count of runs that still have a mean: (3 sums, 3 estimators, buckets)
    fan: Array

    @staticmethod
    def of(means: Array, truth: Array) -> "_Outcome":
        """From the Robbins–Monro, averaged and running means: (3, buckets, runs)."""
        alive = np.isfinite(means)
        squares = np.where(alive, np.square(means - truth[:, None]), 0)
        return _Outcome(np.array([*power_sums(squares), alive.sum(axis=-1)]), means[0, :, :FAN].copy())


class _Runs:
    """Some of the other runs, side by side. Only their means are followed, unless those need the variance."""

    def __init__(self, plan: SequentialPlan, first: int, width: int) -> None:
        self._method, self._random = plan.method, source(plan.feed.seed, Purpose.RUNS, first)
        self._mean: Array = np.broadcast_to(plan.method.start, width)
        self._variance: Array = np.broadcast_to(plan.method.start_variance, width)
        self._sums: Array = np.broadcast_to(0.0, (2, width))

    def step(self, n: Array, truth: Array, stretch: Stretch) -> _Outcome:
        x, ends = self._random.normals(np.empty((len(n), len(self._mean)))), stretch.ends
        if truth[-1]:
            x += truth[:, None]
        mean, variance = self._method.follow(x, self._method.schedule.at(n), self._mean, self._variance)
        self._mean = mean[-1].copy()
        if variance is not None:
            self._variance = variance[-1].copy()
        pairs = zip((mean[1:], x), self._sums, strict=True)
        sums = np.array([sequential.running_sum(path, before, ends + 1) for path, before in pairs])
        self._sums = sums[:, -1].copy()
        return _Outcome.of(np.array([mean[ends + 1], *(sums / n[ends, None])]), truth[ends])
