import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import gausslab
from gausslab.core import likelihood

X = np.random.default_rng(0).normal(3, 2, 12)
FIT = gausslab.fit(X)


def ln_p(mean, variance, x=X):
    return stats.norm.logpdf(x, mean, np.sqrt(variance)).sum(axis=-1)


@pytest.mark.parametrize(("mean", "variance"), [(0, 1), (3.5, 0.2), (-4, 30)])
def test_log_likelihood_and_score(mean, variance):
    h = 1e-6
    slopes = [
        (ln_p(mean + h, variance) - ln_p(mean - h, variance)) / (2 * h),
        (ln_p(mean, variance + h) - ln_p(mean, variance - h)) / (2 * h),
    ]
    assert_allclose(likelihood.density(X, mean, variance**0.5), stats.norm.pdf(X, mean, variance**0.5))
    assert_allclose(likelihood.log_likelihood(FIT, mean, variance), ln_p(mean, variance), rtol=1e-13)
    assert_allclose(likelihood.score(FIT, mean, variance), slopes, rtol=1e-6)


def test_the_score_vanishes_at_the_estimates():
    assert_allclose(likelihood.score(FIT, X.mean(), X.var()), 0, atol=1e-13)
    assert_allclose(FIT.log_likelihood, ln_p(X.mean(), X.var()), rtol=1e-14)


def test_climbing_never_descends_and_arrives():
    path = [(40.0, 1e-3)]
    for _ in range(60):
        path.append(likelihood.uphill(FIT, *path[-1]))
    assert (np.diff([ln_p(*point) for point in path]) > -1e-12).all()
    assert_allclose(path[-1], (X.mean(), X.var()))


def test_joint_log_likelihood():
    rows = np.random.default_rng(1).standard_normal((9, 3))
    mean, covariance = np.array([1.0, 0, -1]), np.array([[4, 1, 0], [1, 2, -0.5], [0, -0.5, 1]])
    assert_allclose(
        likelihood.joint_log_likelihood(gausslab.Moments.of(rows), mean, covariance),
        stats.multivariate_normal.logpdf(rows, mean, covariance).sum(),
    )


@pytest.mark.parametrize("n", [2, 3, 5, 40])
def test_contours_hold_the_truth_as_often_as_they_claim(n):
    x = np.random.default_rng(n).standard_normal((100_000, n))
    drops = np.square(x).sum(axis=1) - n - n * np.log(x.var(axis=1))
    for level in (0.2, 0.5, 0.95, 0.999):
        covered = np.mean(drops <= likelihood.drop_quantile(n, level))
        assert abs(covered - level) < 4 * np.sqrt(level * (1 - level) / len(x))


@pytest.mark.parametrize("n", [10**4, 10**6, 10**9])
@pytest.mark.parametrize("level", [0.2, 0.95, 0.999])
def test_the_drop_tends_to_chi_squared(n, level):
    assert_allclose(likelihood.drop_quantile(n, level), stats.chi2.ppf(level, 2), rtol=1e-3)


@pytest.mark.parametrize("n", [2, 12])
@pytest.mark.parametrize("level", [0.2, 0.999])
def test_a_contour_is_a_closed_level_curve(n, level):
    fit = gausslab.fit(X[:n])
    means, variances = likelihood.contour(fit, level)
    drops = 2 * (fit.log_likelihood - ln_p(means[:, None], variances[:, None], X[:n]))
    assert_allclose(drops, likelihood.drop_quantile(n, level), rtol=1e-9)
    assert_allclose(variances[0], variances[-1])
    assert means.min() < fit.mean < means.max()
