"""Runs the sequential estimators along one stream in detail, and along many more for their errors."""

import time
from dataclasses import dataclass
from functools import partial

import numpy as np

from gausslab.core import sequential
from gausslab.core.arrays import Array
from gausslab.core.tallies import power_sums
from gausslab.engine.pool import Pool
from gausslab.engine.recorder import Recorder, Stretch
from gausslab.engine.streams import CHUNK, Purpose, Stream, source
from gausslab.experiments.data.selection import Arrivals
from gausslab.experiments.sequential.robbins_monro import Recipe

FAN = 30  # runs whose paths are kept
_WIDEST = 1 << 14  # runs that move side by side
_FORGOTTEN = 1e-100  # a bias below this counts as 0 for good, which saves its recursion


@dataclass(frozen=True)
class Failure:
    step: int
    reason: str


@dataclass(frozen=True)
class SequentialPlan:
    seed: int
    recipe: Recipe
    total: int
    runs: int = 1
    jump: float = 0.0
    head: tuple[float, ...] = ()  # edited first observations
    data: tuple[Arrivals, float, float] | None = None  # with the mean and sd that standardise them

    def start(self) -> "SequentialRun":
        return SequentialRun(self)


class SequentialRun:
    """Everything is in standard units."""

    def __init__(self, plan: SequentialPlan) -> None:
        self.plan, self.done = plan, 0
        self.recorder = Recorder(plan.total, linear=plan.jump != 0)
        self.failure: Failure | None = None
        self.failed_runs = 0  # those whose mean has no value any more
        self._stream = Stream(plan.seed)
        self._sum, self._scatter = np.zeros(1), np.zeros((1, 1))
        self._mean = self._expected = plan.recipe.start
        self._variance = plan.recipe.start_variance
        self._iterate_sums, self._noise = {"mean": 0.0, "variance": 0.0}, 0.0
        width = min(max(-(-plan.runs // 4), 2048), _WIDEST)
        self._others = [
            _Runs(plan, first, min(width, plan.runs - first)) for first in range(1, plan.runs, width)
        ]
        self._stepped: list[_Outcome] = []  # those of the others that have taken the coming stretch
        self._stride = max(min(2 * CHUNK // plan.runs, CHUNK // min(plan.runs, width)), 1)
        if not plan.recipe.linear:  # that step is a Python loop, so its stretches are short
            self._stride = min(self._stride, 128 // len(self._others) + 1 if self._others else CHUNK // 16)

    def advance(self, goal: int, pool: Pool, deadline: float) -> None:
        while self.done < goal:
            self._step(min(self._stride, goal - self.done), pool)
            if time.perf_counter() >= deadline:
                return

    def _step(self, count: int, pool: Pool) -> None:
        """With so many runs that they take several calls, a stretch is one observation."""
        plan, stretch = self.plan, self.recorder.stretch(self.done, count)
        n = np.arange(self.done + 1.0, self.done + count + 1)
        truth = np.where(n > plan.total // 2, plan.jump, 0) if plan.jump else np.broadcast_to(0.0, count)
        batch = self._others[len(self._stepped) :][: 2 * CHUNK // _WIDEST]
        self._stepped += pool.each([partial(runs.step, n, truth, stretch) for runs in batch])
        if len(self._stepped) < len(self._others):
            return
        # A recursion holds the interpreter lock, so each is paired with long calls that do not need it.
        x, gains = pool.both(partial(self._observe, truth), partial(self._theory, n, truth, stretch))
        paths, running = pool.both(
            partial(self._robbins_monro, x, gains, stretch), partial(self._running, x, n, stretch)
        )
        averaged = pool.each([partial(self._average, name, paths[name], n, stretch) for name in paths])[0]
        own = np.array([paths["mean"][stretch.ends], averaged, running])[..., None]
        outcomes, self._stepped = [_Outcome.of(own, truth[stretch.ends]), *self._stepped], []
        self.recorder.put("errors", stretch, np.sum([each.errors for each in outcomes], axis=0).T)
        self.recorder.put("fan", stretch, np.hstack([each.fan for each in outcomes[:2]])[:, :FAN])
        self.recorder.keep("truth", stretch, truth)
        self.failed_runs = plan.runs - sum(int(each.errors[2, 0, -1]) for each in outcomes)
        self.done += count

    def _observe(self, truth: Array) -> Array:
        if self.plan.data:
            arrivals, mean, sd = self.plan.data
            return (arrivals.take(self.done, len(truth))[:, 0] - mean) / sd
        x = self._stream.take(len(truth))[:, 0]
        head = self.plan.head[self.done : self.done + len(x)]
        x[: len(head)] = head
        return x + truth if self.plan.jump else x

    def _theory(self, n: Array, truth: Array, stretch: Stretch) -> Array:
        """Keeps the exact mean and variance of the Robbins–Monro mean, and gives the gains."""
        keep, recipe = self.recorder.keep, self.plan.recipe
        gains = recipe.schedule.at(n)
        keep("gain", stretch, gains)
        if recipe.linear and not self.plan.data:
            effective = recipe.effective(gains)
            noise, expected = sequential.noise_variance(effective, self._noise)[1:], truth
            if abs(self._expected) > _FORGOTTEN or truth[-1]:
                expected = sequential.follow(truth, effective, self._expected)[1:]
            self._noise, self._expected = noise[-1], expected[-1]
            keep("noise", stretch, noise)
            kept = expected[stretch.ends]
            self.recorder.put("expected", stretch, np.where(np.abs(kept) <= _FORGOTTEN, 0, kept))
        return gains

    def _running(self, x: Array, n: Array, stretch: Stretch) -> Array:
        """Gives the running ML mean per bucket."""
        mean, variance, self._sum, self._scatter = sequential.running_ml(
            x[:, None], n, self._sum, self._scatter
        )
        self.recorder.keep("running mean", stretch, mean[:, 0], extremes=True)
        self.recorder.keep("running variance", stretch, variance[:, 0, 0], extremes=True)
        self.recorder.keep("observation", stretch, x)
        return mean[:, 0].take(stretch.ends)

    def _robbins_monro(self, x: Array, gains: Array, stretch: Stretch) -> dict[str, Array]:
        """Gives the mean and the variance after each step."""
        recipe = self.plan.recipe
        mean, variance = recipe.follow(x, gains, self._mean, self._variance)
        if recipe.known_variance:
            variance = np.ones_like(mean)
        elif variance is None:
            variance = sequential.follow(np.square(x - mean[:-1]), gains, self._variance)
        self._mean, self._variance = float(mean[-1]), float(variance[-1])
        self.failure = self.failure or self._failure(mean[1:], variance[1:])
        self.recorder.keep("previous mean", stretch, mean[:-1])
        self.recorder.keep("previous variance", stretch, variance[:-1])
        return {"mean": mean[1:], "variance": variance[1:]}

    def _average(self, name: str, iterates: Array, n: Array, stretch: Stretch) -> Array:
        """Keeps the iterates and their Polyak–Ruppert average, and gives that per bucket."""
        sums = sequential.running_sum(iterates, self._iterate_sums[name])[1:]
        self._iterate_sums[name] = float(sums[-1])
        sums /= n
        self.recorder.keep(f"robbins-monro {name}", stretch, iterates, extremes=True)
        self.recorder.keep(f"averaged {name}", stretch, sums, extremes=True)
        return sums[stretch.ends]

    def _failure(self, mean: Array, variance: Array) -> Failure | None:
        # Natural scaling never divides by the variance, so there 0 does no harm.
        lowest = 0.0 if self.plan.recipe.linear else np.finfo(np.float64).smallest_subnormal
        if variance.min() >= lowest and np.isfinite(mean[-1]) and np.isfinite(variance[-1]):
            return None
        finite = np.isfinite(mean) & np.isfinite(variance)
        first = int(np.argmin(finite & (variance >= lowest)))
        overflowed = "the variance overflowed" if np.isfinite(mean[first]) else "the mean overflowed"
        reason = "the variance fell to zero or below" if finite[first] else overflowed
        return Failure(self.done + first + 1, reason)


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
        self._recipe, self._random = plan.recipe, source(plan.seed, Purpose.RUNS, first)
        self._mean: Array = np.broadcast_to(plan.recipe.start, width)
        self._variance: Array = np.broadcast_to(plan.recipe.start_variance, width)
        self._sums: Array = np.broadcast_to(0.0, (2, width))

    def step(self, n: Array, truth: Array, stretch: Stretch) -> _Outcome:
        x, ends = self._random.normals(np.empty((len(n), len(self._mean)))), stretch.ends
        if truth[-1]:
            x += truth[:, None]
        mean, variance = self._recipe.follow(x, self._recipe.schedule.at(n), self._mean, self._variance)
        self._mean = mean[-1].copy()
        if variance is not None:
            self._variance = variance[-1].copy()
        pairs = zip((mean[1:], x), self._sums, strict=True)
        sums = np.array([sequential.running_sum(path, before, ends + 1) for path, before in pairs])
        self._sums = sums[:, -1].copy()
        return _Outcome.of(np.array([mean[ends + 1], *(sums / n[ends, None])]), truth[ends])
