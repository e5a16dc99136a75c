"""Samples with bounds, and their log-likelihood written naively."""

import numpy as np
from scipy import stats

from gausslab.core.observations import Observations

INF = np.inf


def parsed(cells, count=None):
    """From cells such as `1.5`, `<2`, `>3` and `1 to 2`."""

    def ends(cell):
        if cell[0] in "<>":
            return (-INF, float(cell[1:])) if cell[0] == "<" else (float(cell[1:]), INF)
        parts = cell.split(" to ")
        return float(parts[0]), float(parts[-1])

    return Observations(*zip(*map(ends, cells), strict=True), count).checked()


def limited(x, floor=-INF, ceiling=INF):
    low = np.where(x < floor, -INF, np.minimum(x, ceiling))
    return Observations(low, np.where(x > ceiling, INF, np.maximum(x, floor)))


def binned(x, step, phase=0.0):
    index = np.floor((x - phase) / step)
    return Observations(phase + step * index, phase + step * (index + 1))


def mixed(n=60, seed=1):
    """Every kind of observation, with counts, and no two bounds equal."""
    random = np.random.default_rng(seed)
    x = random.normal(5, 2, n)
    data = limited(x, random.normal(3, 1, n).clip(max=5), random.normal(7, 1, n).clip(min=5))
    wide = ~data.bounded & (random.random(n) < 0.4)
    before, after = wide * random.random((2, n))
    return Observations(data.low - before, data.high + after, random.integers(0, 4, n)).checked()


def naive(data, mean, sd):
    exact, law = data.low == data.high, stats.norm(mean, sd)
    masses = law.cdf(data.high[~exact]) - law.cdf(data.low[~exact])
    return data.weights[exact] @ law.logpdf(data.low[exact]) + data.weights[~exact] @ np.log(masses)


def expanded(data):
    rows = np.repeat(np.arange(len(data)), data.count.astype(int))
    return Observations(data.low[rows], data.high[rows])
