"""Draws a block of repeated samples. The prefixes of each sample serve every smaller sample size."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gausslab.core.arrays import Array, Integers, accumulate
from gausslab.core.populations import POPULATIONS
from gausslab.engine.streams import CHUNK, Purpose, repetition_block, source
from gausslab.scenario.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Prefixes:
    """Σz and Σz² (sizes, repetitions) for some of the wanted sizes. Reading them overwrites them."""

    rows: slice  # which of the wanted sizes
    n: Array  # (sizes, 1)
    total: Array
    squares: Array

    def mean_and_excess(self) -> tuple[Array, Array]:
        """x̄, and u = S/(N−1) − 1. At N = 1, where S = 0, u is −1."""
        mean = self.total / self.n
        excess = np.multiply(self.total, mean, out=self.total)
        np.subtract(self.squares, excess, out=excess)
        excess *= 1 / np.maximum(self.n - 1, 1)
        excess -= 1
        return mean, excess


def block(start: int) -> int:
    return repetition_block(start, 50_000)


def population_of(scenario: Scenario) -> str:
    """Only the Bias view's pages that can show another population use it."""
    shown = scenario.view in ("bias-average", "bias-histograms", "bias-curves", "bias-intervals")
    return scenario.population if shown else "gaussian"


def prefixes(
    seed: int, population: str, start: int, count: int, sizes: Integers
) -> Iterator[tuple[Array, Prefixes | None]]:
    """Yields each chunk's observations (rows, count), and the sums at the sorted `sizes` that end in it.

    The block is drawn at its full width and in fixed chunks along N, so the sums at one size depend
    neither on `count` nor on the other sizes.
    """
    random, fill = source(seed, Purpose.REPETITIONS, start), POPULATIONS[population].fill
    width, largest = block(start), int(sizes[-1])
    step = max(CHUNK // width, 3)
    buffer = np.empty((min(step, largest), width))
    total = squares = np.zeros(count)
    for low in range(0, largest, step):
        fill(random, buffer[: largest - low])
        z = buffer[: largest - low, :count]
        rows = slice(*np.searchsorted(sizes, [low, low + len(z)], "right"))
        found = None
        if rows.start < rows.stop:
            wanted = sizes[rows] - low - 1
            head = z[: wanted[-1] + 1]
            sums = [accumulate(values, wanted) for values in (head.copy(), head * head)]
            if low:
                sums[0] += total
                sums[1] += squares
            found = Prefixes(rows, sizes[rows, None].astype(np.float64), *sums)
        if low + step < largest:
            total, squares = total + np.einsum("ij->j", z), squares + np.einsum("ij,ij->j", z, z)
        yield z, found
