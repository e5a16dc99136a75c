"""Runs the sequential estimators along one stream in detail, and along many more for their errors."""

import time
from dataclasses import dataclass
from functools import partial

import numpy as np

from gausslab.core import sequential
from gausslab.core.arrays import Array
from gausslab.core.tallies import power_sums
from gausslab.experiments.pool import Pool
from gausslab.experiments.recipe import Recipe
from gausslab.experiments.recorder import Recorder, Stretch
from gausslab.experiments.selection import Arrivals
from gausslab.experiments.streams import CHUNK, Purpose, Stream, generator

FAN = 30  # runs whose paths are kept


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
        self._stream = Stream(plan.seed)
        self._sum, self._scatter = np.zeros(1), np.zeros((1, 1))
        self._mean = self._expected = plan.recipe.start
        self._variance = plan.recipe.start_variance
        self._iterate_sums, self._noise = {"mean": 0.0, "variance": 0.0}, 0.0
        width = 256 if plan.runs <= 4096 else 8192
        self._others = [
            _Runs(plan, first, min(width, plan.runs - first)) for first in range(1, plan.runs, width)
        ]
        # The non-linear step is a Python loop, so its stretches are short.
        longest = CHUNK if plan.recipe.linear else 256 if self._others else CHUNK // 16
        self._stride = min(max(4 * CHUNK // plan.runs, 1), longest)

    @property
    def failed_runs(self) -> int:
        """Runs whose mean has no value any more."""
        return sum(int((~np.isfinite(runs.mean)).sum()) for runs in self._others) + (
            not np.isfinite(self._mean)
        )

    def advance(self, goal: int, pool: Pool, deadline: float) -> None:
        while self.done < goal:
            self._step(min(self._stride, goal - self.done), pool)
            if time.perf_counter() >= deadline:
                return

    def _step(self, count: int, pool: Pool) -> None:
        plan, stretch = self.plan, self.recorder.stretch(self.done, count)
        n = np.arange(self.done + 1.0, self.done + count + 1)
        truth = np.where(n > plan.total // 2, plan.jump, 0) if plan.jump else np.broadcast_to(0.0, count)
        x, gains = pool.each([partial(self._observe, truth), partial(plan.recipe.schedule.at, n)])
        tasks = [
            partial(self._robbins_monro, x, n, gains, stretch),
            partial(self._running, x, n, gains, truth, stretch),
        ]
        tasks += [partial(runs.step, n, gains, truth, stretch) for runs in self._others]
        own, running, *others = pool.each(tasks)
        means = [np.array([*own, running])[..., None], *others]
        errors = np.sum([_error_sums(mean, truth[stretch.ends]) for mean in means], axis=0)
        self.recorder.put("errors", stretch, np.moveaxis(errors, -1, 0))
        self.recorder.put("fan", stretch, np.hstack([mean[0] for mean in means[:2]])[:, :FAN])
        self.recorder.keep("truth", stretch, truth)
        self.done += count

    def _observe(self, truth: Array) -> Array:
        if self.plan.data:
            arrivals, mean, sd = self.plan.data
            return (arrivals.take(self.done, len(truth))[:, 0] - mean) / sd
        x = self._stream.take(len(truth))[:, 0]
        head = self.plan.head[self.done : self.done + len(x)]
        x[: len(head)] = head
        return x + truth if self.plan.jump else x

    def _running(self, x: Array, n: Array, gains: Array, truth: Array, stretch: Stretch) -> Array:
        """Running ML, and the exact theory of the Robbins–Monro mean. Gives the running mean per bucket."""
        keep, recipe = self.recorder.keep, self.plan.recipe
        mean, variance, self._sum, self._scatter = sequential.running_ml(
            x[:, None], n, self._sum, self._scatter
        )
        keep("running mean", stretch, mean[:, 0], extremes=True)
        keep("running variance", stretch, variance[:, 0, 0], extremes=True)
        keep("observation", stretch, x)
        keep("gain", stretch, gains)
        if recipe.linear and not self.plan.data:
            effective = recipe.effective(gains)
            noise, expected = sequential.noise_variance(effective, self._noise)[1:], truth
            if abs(self._expected) > 1e-100 or truth[-1]:  # else the start is forgotten, for good
                expected = sequential.follow(truth, effective, self._expected)[1:]
            self._noise, self._expected = noise[-1], expected[-1]
            keep("noise", stretch, noise)
            keep("expected", stretch, expected)
        return mean[:, 0].take(stretch.ends)

    def _robbins_monro(self, x: Array, n: Array, gains: Array, stretch: Stretch) -> Array:
        """Gives the mean and its Polyak–Ruppert average per bucket."""
        recipe = self.plan.recipe
        mean, variance = recipe.follow(x, gains, self._mean, self._variance)
        if recipe.known_variance:
            variance = np.ones_like(mean)
        elif variance is None:
            variance = sequential.follow(np.square(x - mean[:-1]), gains, self._variance)
        self._mean, self._variance = float(mean[-1]), float(variance[-1])
        self.failure = self.failure or self._failure(mean[1:], variance[1:])
        averaged = {}
        for name, path in (("mean", mean), ("variance", variance)):
            sums = sequential.running_sum(path[1:], self._iterate_sums[name])[1:]
            self._iterate_sums[name] = float(sums[-1])
            averaged[name] = np.divide(sums, n, out=sums)
            self.recorder.keep(f"previous {name}", stretch, path[:-1])
            self.recorder.keep(f"robbins-monro {name}", stretch, path[1:], extremes=True)
            self.recorder.keep(f"averaged {name}", stretch, averaged[name], extremes=True)
        return np.array([mean[1:][stretch.ends], averaged["mean"][stretch.ends]])

    def _failure(self, mean: Array, variance: Array) -> Failure | None:
        # Natural scaling never divides by the variance, so there 0 does no harm.
        lowest = 0.0 if self.plan.recipe.linear else np.finfo(np.float64).smallest_subnormal
        if variance.min() >= lowest and np.isfinite(mean[-1]) and np.isfinite(variance[-1]):
            return None
        finite = np.isfinite(mean) & np.isfinite(variance)
        first = int(np.argmin(finite & (variance >= lowest)))
        reason = "the variance fell to zero or below" if finite[first] else "the estimate overflowed"
        return Failure(self.done + first + 1, reason)


class _Runs:
    """Some of the other runs, side by side. Only their means are followed, unless those need the variance."""

    def __init__(self, plan: SequentialPlan, first: int, width: int) -> None:
        self._recipe, self._random = plan.recipe, generator(plan.seed, Purpose.RUNS, first)
        self.mean, self._variance = (
            np.full(width, plan.recipe.start),
            np.full(width, plan.recipe.start_variance),
        )
        self._sums = np.zeros((2, width))

    def step(self, n: Array, gains: Array, truth: Array, stretch: Stretch) -> Array:
        """The Robbins–Monro, averaged and running means: (3, buckets, runs)."""
        x = self._random.standard_normal((len(n), len(self.mean)))
        if truth[-1]:
            x += truth[:, None]
        mean, variance = self._recipe.follow(x, gains, self.mean, self._variance)
        self.mean = mean[-1].copy()
        if variance is not None:
            self._variance = variance[-1].copy()
        pairs = zip((mean[1:], x), self._sums, strict=True)
        sums = np.array([sequential.running_sum(path, before)[stretch.ends + 1] for path, before in pairs])
        self._sums = sums[:, -1].copy()
        return np.array([mean[stretch.ends + 1], *(sums / n[stretch.ends, None])])


def _error_sums(means: Array, truth: Array) -> Array:
    """Σe², Σe⁴ and the count of runs that still have a mean: (3 sums, 3 estimators, buckets)."""
    alive = np.isfinite(means)
    squares = np.where(alive, np.square(means - truth[:, None]), 0)
    return np.array([*power_sums(squares), alive.sum(axis=-1)])
