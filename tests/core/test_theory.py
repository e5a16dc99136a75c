from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from gausslab.core import tallies, theory
from gausslab.core.populations import POPULATIONS
from gausslab.core.source import Source


def test_c4():
    assert_allclose(theory.c4([1, 2, 5, 10]), [np.nan, 0.7978845608, 0.9399856030, 0.9726592741], atol=5e-11)
    n = np.array([1e4, 1e6, 1e9])
    assert_allclose(1 - theory.c4(n), 1 / (4 * n) + 7 / (32 * n * n), rtol=1e-4)


@pytest.mark.parametrize("n", [1, 2, 3, 6])
def test_the_variance_of_the_scatter_over_every_sample_of_a_die(n):
    faces = stats.zscore([0, 1, 5])
    scatters = n * np.var(list(product(faces, repeat=n)), axis=1)
    assert_allclose(theory.scatter_variance(n, np.mean(faces**4)), scatters.var(), atol=1e-12)


@pytest.mark.parametrize("n", [2, 5, 1000])
def test_the_law_of_the_ml_variance(n):
    law, ratios = stats.chi2(n - 1, scale=1 / n), np.array([0.1, 0.9, 1.1])
    assert_allclose(theory.ml_variance_density(ratios, n), law.pdf(ratios))
    assert_allclose(theory.ml_variance_band(n), law.interval(0.95))
    assert_allclose(theory.ml_variance_error(n) ** 2, law.var() + (law.mean() - 1) ** 2)
    for share in (0.05, 0.95):
        bound = theory.ml_variance_error_quantile(n, share)
        assert_allclose(law.cdf(1 + bound) - law.cdf(1 - bound), share)


def test_published_coverage_of_the_naive_interval():
    assert [round(theory.naive_coverage(n, 1.96), 3) for n in (2, 5, 10)] == [0.539, 0.815, 0.890]


@pytest.mark.parametrize("name", POPULATIONS)
def test_a_population_is_drawn_from_its_density_and_has_its_stated_moments(name):
    population, x = POPULATIONS[name], np.linspace(-40, 40, 400_001)
    height = population.density(x)
    moments = [integrate.trapezoid(height * x**power, x) for power in (0, 1, 2, 4)]
    assert_allclose(moments, [1, 0, 1, population.kurtosis], atol=1e-3)
    long, short = np.empty((50_000, 2)), np.empty((7, 2))
    for out in (long, short):
        population.fill(Source(np.random.default_rng(4)), out)
    shares = integrate.cumulative_trapezoid(height, x, initial=0)
    assert stats.kstest(long.ravel(), lambda z: np.interp(z, x, shares)).pvalue > 0.001
    assert (long[:7] == short).all()


def test_tallies_give_averages_with_their_standard_errors():
    u = np.random.default_rng(5).exponential(size=(2, 500)) - 1
    sums = tallies.power_sums(u[:, :200], 4) + tallies.power_sums(u[:, 200:], 4)
    deviations = np.square(u - u.mean(axis=1, keepdims=True)) * 500 / 499
    for estimate, values in [
        (tallies.average(sums, 500, 0), u),
        (tallies.average(sums, 500, 0).mapped(3, 2), 3 * u + 2),
        (tallies.average_square(sums, 500, 0.7, 0), np.square(u - 0.7)),
        (tallies.spread(sums, 500, 0), deviations),
    ]:
        assert_allclose(estimate.simulated, values.mean(axis=1))
        assert_allclose(estimate.standard_error, stats.sem(values, axis=1))


def test_one_repetition_has_no_standard_error():
    assert np.isnan(tallies.average(tallies.power_sums(np.array([0.3])), 1, 0).standard_error)
