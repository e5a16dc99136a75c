from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, stats

import gausslab
from gausslab.core.intervals import intervals, share_outside, tolerance, tolerance_factors

X = np.random.default_rng(0).normal(3, 2, 10)
FIT, S = gausslab.fit(X), X.std(ddof=1)


@pytest.mark.parametrize("level", [0.5, 0.95, 0.9999])
def test_intervals(level):
    found = intervals(FIT, level)
    assert_allclose(found.mean, stats.ttest_1samp(X, 0).confidence_interval(level))
    assert_allclose(found.variance, 9 * S**2 / np.array(stats.chi2.interval(level, 9))[::-1])
    assert_allclose(found.sd, np.sqrt(found.variance))
    assert_allclose(found.prediction, stats.t.interval(level, 9, X.mean(), S * np.sqrt(1.1)))
    errors = stats.sem(X), stats.chi2.std(9, scale=S**2 / 9), stats.chi.std(9, scale=S / 3)
    assert_allclose((found.mean_error, found.variance_error, found.sd_error), errors)


@pytest.mark.parametrize("values", [[], [4.0]])
def test_fewer_than_two_values_give_no_interval(values):
    fit = gausslab.fit(values)
    assert np.isnan(
        np.hstack([*vars(intervals(fit)).values(), *vars(tolerance(fit, 0.9, 0.9)).values()])
    ).all()


def test_published_tolerance_factors():
    found = tolerance(FIT, 0.95, 0.95)
    factors = (np.array([*found.two_sided, found.lower, found.upper]) - X.mean()) / S
    assert_allclose(factors, [-3.3934, 3.3934, -2.9110, 2.9110], atol=5e-5)


@pytest.mark.parametrize(
    ("n", "content", "level"),
    [(2, 0.95, 0.95), (2, 0.9999, 0.5), (3, 0.5, 0.9999), (2, 0.01, 0.01), (5, 0.01, 0.99), (200, 0.99, 0.9)],
)
def test_tolerance_factors_have_their_confidence(n, content, level):
    two_sided, one_sided = tolerance_factors(n, content, level)

    def chance(z):
        miss, share = z / np.sqrt(n), stats.norm.cdf
        reach = optimize.brentq(lambda r: share(miss + r) - share(miss - r) - content, 0, 20)
        return stats.chi2.sf((n - 1) * (reach / two_sided) ** 2, n - 1) * 2 * stats.norm.pdf(z)

    confidence = integrate.fixed_quad(np.vectorize(chance), 0, 8, n=60)[0]
    assert abs(confidence - level) < 1e-6 * min(level, 1 - level)
    assert_allclose(stats.nct.cdf(one_sided * n**0.5, n - 1, stats.norm.ppf(content) * n**0.5), level)


@pytest.mark.parametrize(("n", "content", "level"), list(product([10**7, 10**9], *[[0.01, 0.9999]] * 2)))
def test_tolerance_factors_tend_to_the_normal_quantiles(n, content, level):
    limits = stats.norm.ppf([(1 + content) / 2, content])
    assert_allclose(tolerance_factors(n, content, level), limits, rtol=4 / n**0.5)


def test_share_outside():
    fitted, predictive = stats.norm(X.mean(), X.std()), stats.t(9, X.mean(), S * np.sqrt(1.1))
    assert_allclose(share_outside(FIT, 1, 6), [law.cdf(1) + law.sf(6) for law in (fitted, predictive)])
    assert_allclose(share_outside(FIT, -np.inf, 30), [law.sf(30) for law in (fitted, predictive)])
