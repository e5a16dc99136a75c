"""The raw draws of a seed, a user's table, and textbook calculations that the tests of pages share."""

import numpy as np
import pytest
from scipy import stats

from gausslab import Scenario
from gausslab.core.populations import POPULATIONS
from gausslab.engine.streams import Purpose, Stream, generator, repetition_block, source
from tests.experiments.running import table_of

Z95 = stats.norm.ppf(0.975)

SIMULATED = Scenario(seed=31, mean=-2.5, variance=6.25, n=7, repeats=400, stream=900, runs=300)
FAR_AWAY = SIMULATED.but(mean=400_000.0)  # axes are measured from an origin near the mean

# The chosen columns, which are not the table's first and not in its order.
COLUMNS = ("mass", "length", "depth")
ROWS = np.random.default_rng(4).multivariate_normal(
    [41, -7, 12], [[9, -2.4, 1.1], [-2.4, 2.3, 0.4], [1.1, 0.4, 5]], 48, method="cholesky"
)
WITH_DATA = SIMULATED.but(
    data=table_of(depth=ROWS[:, 2], mass=ROWS[:, 0], length=ROWS[:, 1]), columns=COLUMNS
)


def cases(**scenarios):
    """Runs a test for each of these, as its argument `scenario`."""
    return pytest.mark.parametrize("scenario", scenarios.values(), ids=scenarios.keys())


def truth(scenario):
    """The mean, variance and sample size that simulations use."""
    if scenario.data is None:
        return scenario.mean, scenario.variance, scenario.n
    return ROWS[:, 0].mean(), ROWS[:, 0].var(ddof=1), len(ROWS)


def true_name(scenario):
    return "True" if scenario.data is None else "Assumed (the fit)"


def true_word(scenario):
    return "true" if scenario.data is None else "assumed"


def placed(scenario, z):
    mean, variance, _ = truth(scenario)
    return mean + np.sqrt(variance) * z


def stream(scenario, count):
    return placed(scenario, Stream(scenario.seed).take(count)[:, 0])


def observations(scenario, count):
    """The user's first column, or the start of the stream with its edited points."""
    if scenario.data is not None:
        return ROWS[:, 0]
    return np.r_[scenario.points, stream(scenario, count)[len(scenario.points) :]]


def in_order(scenario, rows):
    if scenario.order == "file":
        return rows
    return rows[generator(scenario.seed, Purpose.SHUFFLE).permutation(len(rows))]


def samples(scenario, n):
    """Every repetition's observations: (repetitions, n)."""
    start, blocks = 0, []
    while start < scenario.repeats:
        blocks.append(np.empty((n, repetition_block(start, 50_000))))
        POPULATIONS[scenario.population].fill(source(scenario.seed, Purpose.REPETITIONS, start), blocks[-1])
        start += blocks[-1].shape[1]
    return placed(scenario, np.hstack(blocks).T[: scenario.repeats])


def average(values):
    """Over the first axis, with its standard error."""
    return np.mean(values, axis=0), stats.sem(values, axis=0)


def around(centre, error):
    return centre - Z95 * error, centre + Z95 * error


def population_density(scenario):
    narrow = 1.8**-0.5  # nine values in ten, and the rest three times as spread
    standard = {
        "gaussian": stats.norm.pdf,
        "uniform": stats.uniform(-(3**0.5), 12**0.5).pdf,
        "exponential": stats.expon(-1).pdf,
        "laplace": stats.laplace(0, 0.5**0.5).pdf,
        "contaminated": lambda z: 0.9 * stats.norm(0, narrow).pdf(z) + 0.1 * stats.norm(0, 3 * narrow).pdf(z),
    }[scenario.population]
    mean, variance, _ = truth(scenario)
    return lambda x: standard((x - mean) / variance**0.5) / variance**0.5


def check_true_density(plot, scenario):
    mean, variance, _ = truth(scenario)
    name = true_name(scenario) if scenario.population == "gaussian" else f"True ({scenario.population})"
    line = plot.line(name, ..., population_density(scenario))
    plot.band("", line.x, 0, line.y)
    assert line.x[0] < mean - 3 * variance**0.5 and line.x[-1] > mean + 3 * variance**0.5


def sizes_drawn(plot, name, n, end):
    """The sample sizes of a curve against N: every small one, `n` itself, and some more up to `end`."""
    sizes = plot.peek("line", name).x.astype(int)
    assert {*range(2, min(end, 30) + 1), n} <= set(sizes) and sizes[-1] == max(n, end)
    assert (np.diff(sizes) > 0).all()
    return sizes


def check_simulated_curve(plot, name, sizes, simulated, error, theory):
    """Crowded dots may be left out."""
    plot.band(name, sizes, *around(simulated, error))
    plot.line(name, sizes, theory)
    dotted = np.isin(sizes, plot.peek("dots", name).x) | (sizes <= 10) | (sizes >= 30)
    plot.dots(name, sizes[dotted], simulated[dotted])
