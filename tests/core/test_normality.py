import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.datasets import load_iris

import gausslab
from gausslab.core import normality


def shape(values):
    return normality.shape(values, gausslab.fit(values))


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (0, 1e-200), (0, 1e200), (1e9, 1)])
def test_published_shapiro_wilk_for_sepal_width_at_any_scale(offset, scale):
    found = shape(offset + scale * load_iris().data[:, 1]).shapiro
    assert (round(found.statistic, 5), round(found.p, 4)) == (0.98492, 0.1012)


def test_published_mardia_for_setosa():
    rows = load_iris().data[:50]
    found = normality.mardia(rows, gausslab.fit(rows))
    assert_allclose([found.skewness.statistic, found.skewness.p], [25.66434, 0.17719], atol=1e-5)
    assert_allclose([found.kurtosis.statistic, found.kurtosis.p], [1.29499, 0.19532], atol=1e-5)


def test_a_long_sample_gets_jarque_bera():
    x = np.random.default_rng(1).standard_normal(140_001)
    found, z = shape(x), stats.zscore(x)
    assert np.isnan(found.shapiro.p)
    assert_allclose([found.jarque_bera.statistic, found.jarque_bera.p], stats.jarque_bera(x))
    assert_allclose([found.skewness, found.excess_kurtosis], [stats.skew(x), stats.kurtosis(x)])
    assert_allclose(found.serial.statistic, z[1:] @ z[:-1] / len(z))


def test_the_serial_test_seldom_rejects_independent_values():
    rejected = [shape(x).serial.p < 0.05 for x in np.random.default_rng(2).standard_normal((600, 40))]
    assert abs(np.mean(rejected) - 0.05) < 3 * np.sqrt(0.05 * 0.95 / 600)


def test_order_statistics_fall_in_their_band():
    ordered = np.sort(np.random.default_rng(3).standard_normal((20_000, 8)))
    position, low, high = normality.order_statistics(np.arange(8), 8, 0.9)
    assert_allclose(((low < ordered) & (ordered < high)).mean(axis=0), 0.9, atol=0.01)
    assert_allclose(position, ordered.mean(axis=0), atol=0.03)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (np.array([1.0, 2]), "cannot be judged"),
        (np.ones(9), "cannot be judged"),
        (np.random.default_rng(4).standard_normal(12), "so few could hide"),
        (np.random.default_rng(4).standard_normal(9000), "Jarque–Bera.*does not prove"),
        (np.random.default_rng(4).exponential(size=200), "strong evidence against"),
        (np.random.default_rng(4).standard_t(60, 300_000), "it is slight"),
        (np.sort(np.random.default_rng(4).standard_normal(50)), "neighbouring rows are correlated"),
    ],
)
def test_the_verdict(values, words):
    assert all(part in normality.verdict(shape(values), len(values)) for part in words.split(".*"))


@pytest.mark.parametrize("n", [*range(3, 14), 25, 100, 999, 5000])
def test_shapiro_wilk_agrees_with_scipy(n):
    random = np.random.default_rng(n)
    one_outlier, evenly_spaced = np.r_[np.zeros(n - 1), 1], np.arange(float(n))
    for values in (random.normal(size=n), random.exponential(size=n), one_outlier, evenly_spaced):
        found, expected = shape(values).shapiro, stats.shapiro(values)
        assert found.statistic == pytest.approx(expected.statistic, abs=1e-8)
        assert found.p == pytest.approx(expected.pvalue, rel=1e-4, abs=1e-6 * (n == 3))
