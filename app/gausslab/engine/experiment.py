"""What an experiment is, and how to run one to its end."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, Protocol, TypeVar

import numpy as np

from gausslab.engine.pool import Pool, open_pool
from gausslab.scenario.scenario import Scenario

Clock = Literal["observations", "repetitions", "pair repetitions", "draws"]
Progress = Callable[[float, float], None]  # done, total; it may raise to cancel


class Run(Protocol):
    """Work in progress. Its state after `done` items is the same however it got there."""

    @property
    def done(self) -> int: ...

    def advance(self, goal: int, pool: Pool, deadline: float) -> None:
        """Works toward `goal`, which is above `done`, and returns soon after `deadline`."""


R = TypeVar("R", bound=Run)
R_co = TypeVar("R_co", bound=Run, covariant=True)
S = TypeVar("S")


class Plan(Protocol[R_co]):
    """Just the settings that a run depends on, as a frozen value. An equal plan keeps the run going."""

    def start(self) -> R_co: ...


@dataclass(frozen=True, eq=False)
class Experiment(Generic[S]):
    """Any of the functions may raise InputError to explain why there is nothing to show."""

    plan: Callable[[Scenario], Plan[Any]]
    total: Callable[[Scenario], int]
    read: Callable[[Any, Scenario], S]  # a run's snapshot, in the scenario's units
    clock: Clock | None = None  # what Pause and Step act on


def simulation(
    plan: Callable[[Scenario], Plan[R]],
    total: Callable[[Scenario], int],
    read: Callable[[R, Scenario], S],
    clock: Clock | None = None,
) -> Experiment[S]:
    return Experiment(plan, total, read, clock)


def calculation(read: Callable[[Scenario], S]) -> Experiment[S]:
    """An experiment that draws nothing at length, and so needs no run."""
    return Experiment(lambda _: _Nothing(), lambda _: 0, lambda _, scenario: read(scenario))


def finish(
    experiment: Experiment[S],
    scenario: Scenario,
    threads: int | None = None,
    progress: Progress | None = None,
    stop_at: int | None = None,
) -> S:
    """The last snapshot, or the one after `stop_at` items."""
    with open_pool(threads) as pool, np.errstate(all="ignore"):
        run, total = experiment.plan(scenario).start(), experiment.total(scenario)
        total = total if stop_at is None else min(total, stop_at)
        while run.done < total:
            run.advance(total, pool, time.perf_counter() + 0.1)
            if progress:
                progress(run.done, total)
        return experiment.read(run, scenario)


@dataclass(frozen=True)
class _Nothing:
    done: int = 0

    def start(self) -> "_Nothing":
        return self

    def advance(self, goal: int, pool: Pool, deadline: float) -> None:
        raise AssertionError("a calculation has nothing to advance")
