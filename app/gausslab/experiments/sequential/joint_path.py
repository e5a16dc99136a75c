"""Sequential estimation in D dimensions.

With natural scaling each coordinate's mean, and each pair's covariance, has its own recursion. So following
just the pair in view gives exactly its part of the D-dimensional estimate.
"""

import time
from dataclasses import dataclass

import numpy as np

from gausslab.core import sequential
from gausslab.core.arrays import Array, Integers
from gausslab.core.sequential import Schedule
from gausslab.engine.experiment import simulation
from gausslab.engine.pool import Pool
from gausslab.engine.recorder import Recorder
from gausslab.engine.streams import CHUNK, Stream
from gausslab.experiments.data.selection import Arrivals, all_columns
from gausslab.experiments.multivariate.joint_sample import edited_vectors, factor_of
from gausslab.experiments.sequential.robbins_monro import FIRST_FEW, schedule_of
from gausslab.experiments.sequential.run import Failure
from gausslab.experiments.truth import JointTruth, joint_truth_of
from gausslab.scenario.scenario import Scenario

_RECENT = 300


@dataclass(frozen=True, eq=False)
class JointPathPlan:
    """In standard units. Observations are `(source − shift) @ mix`; the source is the stream or the data."""

    seed: int
    schedule: Schedule
    total: int
    arrivals: Arrivals | None
    mix: Array  # (D, 2)
    shift: Array  # (D,), subtracted first
    head: Array  # (edited points, 2)
    start_covariance: Array

    def __eq__(self, other: object) -> bool:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return all(np.array_equal(a, b) for a, b in pairs)

    def start(self) -> "JointPathRun":
        return JointPathRun(self)


class JointPathRun:
    def __init__(self, plan: JointPathPlan) -> None:
        self.plan, self.done = plan, 0
        self.recorder, self.recent = Recorder(plan.total), np.empty((0, 2))
        self.failure: Failure | None = None
        self._stream = Stream(plan.seed, len(plan.mix))
        self._sum, self._scatter = np.zeros(2), np.zeros((2, 2))
        self.start = np.array([-2.0, 2.0])
        if plan.arrivals:
            self.start = ((plan.arrivals.take(0, FIRST_FEW) - plan.shift) @ plan.mix).mean(axis=0)
        self._mean, self._covariance = self.start, plan.start_covariance

    def advance(self, goal: int, pool: Pool, deadline: float) -> None:
        while self.done < goal:
            self._step(min(CHUNK // max(len(self.plan.mix), 8), goal - self.done))
            if time.perf_counter() >= deadline:
                return

    def _step(self, count: int) -> None:
        plan, stretch = self.plan, self.recorder.stretch(self.done, count)
        source = (
            plan.arrivals.take(self.done, count) - plan.shift if plan.arrivals else self._stream.take(count)
        )
        x = np.einsum("nd,dk->nk", source, plan.mix)  # a matrix product's rounding would vary with `count`
        head = plan.head[self.done : self.done + count]
        x[: len(head)] = head
        n = np.arange(self.done + 1.0, self.done + count + 1)
        gains = plan.schedule.at(n)
        running, scatter, self._sum, self._scatter = sequential.running_ml(x, n, self._sum, self._scatter)
        mean = sequential.follow(x, gains, self._mean)
        d = x - mean[:-1]
        covariance = sequential.follow(d[:, :, None] * d[:, None, :], gains, self._covariance)[1:]
        self._mean, self._covariance = mean[-1], covariance[-1]
        self.failure = self.failure or self._failure(covariance)
        for name, values in zip(_SERIES, (running, scatter, mean[1:], covariance), strict=True):
            self.recorder.keep(name, stretch, values)
        self.recent = np.r_[self.recent, x[-_RECENT:]][-_RECENT:]
        self.done += count

    def _failure(self, covariance: Array) -> Failure | None:
        a, b, c = covariance[:, 0, 0], covariance[:, 0, 1], covariance[:, 1, 1]
        finite = np.isfinite(a + c)
        sound = finite & (np.abs(b) <= np.sqrt(a) * np.sqrt(c) * (1 + 1e-9))
        if sound.all():
            return None
        first = int(np.argmin(sound))
        reason = "the covariance got a negative variance" if finite[first] else "the estimate overflowed"
        return Failure(self.done + first + 1, reason)


_SERIES = ("running mean", "running covariance", "mean", "covariance")


@dataclass(frozen=True, eq=False)
class JointPath:
    """For the pair in view: means (steps, 2), from the truth's origin, and covariances (steps, 2, 2)."""

    truth: JointTruth
    total: int
    n: Integers
    start: Array
    recent: Array  # the latest observations
    running_mean: Array
    running_covariance: Array
    mean: Array  # Robbins–Monro
    covariance: Array
    failure: Failure | None


def _plan(scenario: Scenario) -> JointPathPlan:
    truth = joint_truth_of(scenario)
    pair, schedule, start = truth.pair, schedule_of(scenario), truth.in_view(truth.correlation)
    if truth.assumed:
        arrivals, mix = Arrivals.of(all_columns(scenario), scenario), np.diag(1 / truth.sd)[:, pair]
        return JointPathPlan(
            0, schedule, _length(scenario), arrivals, mix, truth.mean, np.empty((0, 2)), start
        )
    head = ((edited_vectors(scenario, truth) - truth.centre) / truth.sd)[:, pair]
    mix = factor_of(truth)[pair].T
    return JointPathPlan(scenario.seed, schedule, scenario.stream, None, mix, np.zeros(0), head, start)


def _length(scenario: Scenario) -> int:
    return scenario.stream if scenario.data is None else all_columns(scenario).n


def _read(run: JointPathRun, scenario: Scenario) -> JointPath:
    truth, get = joint_truth_of(scenario), run.recorder.get
    centre, sd, units = truth.centre[truth.pair], truth.sd[truth.pair], truth.in_view(truth.units)
    return JointPath(
        truth=truth,
        total=run.plan.total,
        n=run.recorder.steps(run.done),
        start=centre + sd * run.start,
        recent=centre + sd * run.recent,
        running_mean=centre + sd * get("running mean", run.done, (2,)),
        running_covariance=units * get("running covariance", run.done, (2, 2)),
        mean=centre + sd * get("mean", run.done, (2,)),
        covariance=units * get("covariance", run.done, (2, 2)),
        failure=run.failure,
    )


JOINT_PATH = simulation(_plan, _length, _read, "observations")
