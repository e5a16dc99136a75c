import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from gausslab.core.bounds.turnbull import turnbull
from gausslab.core.observations import Observations
from tests.core.bounds import INF, limited, mixed, parsed


def test_exact_values_give_the_empirical_distribution():
    steps = turnbull(Observations(np.array([3, 1, np.nan, 2, 2.0])))
    assert_allclose([steps.low, steps.high, steps.cumulative], [[1, 2, 3], [1, 2, 3], [0.25, 0.75, 1]])
    assert_allclose(steps.plotting_positions(), [[1, 2, 3], [0.125, 0.5, 0.875]])
    assert not len(turnbull(Observations(np.array([np.nan]))).plotting_positions()[0])
    assert_array_equal(turnbull(parsed(["<1", "<2"])).high, [1])


def test_bounds_and_bins_exclude_their_ends():
    steps = turnbull(parsed(["<1", "1", "1 to 2", "2 to 3", ">3"], [4, 2, 1, 2, 1]))
    assert_array_equal([steps.low, steps.high], [[-INF, 1, 1, 2, 3], [1, 1, 2, 3, INF]])
    assert_allclose(steps.plotting_positions(), [[1, 1, 2, 3], [0.4, 0.5, 0.7, 0.9]])


@pytest.mark.parametrize(("n", "atol"), [(300, 1e-6), (30_000, 5e-3)])
def test_bounds_on_one_side_give_kaplan_meier(n, atol):
    x, ceiling = np.random.default_rng(n).normal(size=(2, n))
    steps = turnbull(limited(x, ceiling=ceiling))
    law = stats.ecdf(stats.CensoredData.right_censored(np.minimum(x, ceiling), x > ceiling)).cdf
    assert_allclose(steps.cumulative[:-1], law.evaluate(steps.high[:-1]), atol=atol)


def test_no_point_would_gain_from_more_mass():
    data = mixed(200)
    data = data[data.present]
    steps = turnbull(data)

    def holds(points):
        return (data.low[:, None] < points) & (points < data.high[:, None]) | (data.values[:, None] == points)

    mass = holds((steps.low.clip(-99, 99) + steps.high.clip(-99, 99)) / 2) @ steps.share
    gain = (data.count / mass) @ holds(np.r_[np.linspace(-5, 15, 4000), data.values]) / data.count.sum()
    assert_allclose(gain.max(), 1, atol=1e-6)


def test_many_distinct_intervals_give_few_steps_near_the_truth():
    random = np.random.default_rng(0)
    x, width, phase = random.normal(size=50_000), random.uniform(0.1, 2, 50_000), random.random(50_000)
    values, shares = turnbull(Observations(x - phase * width, x + (1 - phase) * width)).plotting_positions()
    assert 20 < len(values) <= 1000
    assert_allclose(shares, stats.norm.cdf(values), atol=0.025)
