import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg, stats
from sklearn.covariance import oas

from gausslab import InputError
from gausslab.core import covariance

SIGMA = np.array([[4.0, -1.2], [-1.2, 1.0]])


@pytest.mark.parametrize(("n", "dim"), [(2, 2), (3, 10), (50, 4), (500, 3), (10, 100), (9, 1)])
@pytest.mark.parametrize("scale", [1, 1e-100])
def test_shrinkage_matches_scikit_learn(n, dim, scale):
    rows = np.random.default_rng(n).standard_normal((n, dim)) * np.arange(1, dim + 1)
    shrunk, weight = covariance.shrink(np.atleast_2d(np.cov(rows.T, bias=True)) * scale**2, n)
    expected, expected_weight = oas(rows)
    assert_allclose(shrunk, expected * scale**2)
    assert dim == 1 or weight == pytest.approx(expected_weight)


def test_no_spread_shrinks_to_nothing():
    assert not covariance.shrink(np.zeros((3, 3)), 1)[0].any()


def test_structures():
    assert_allclose(covariance.autoregressive(4, -0.5), linalg.toeplitz([1, -0.5, 0.25, -0.125]))
    assert_allclose(covariance.equal_correlation(3, -0.49), linalg.toeplitz([1, -0.49, -0.49]))
    with pytest.raises(InputError, match="above −1/2"):
        covariance.equal_correlation(3, -0.5)


@pytest.mark.parametrize(
    ("matrix", "reason"),
    [
        ([[2, 1.5], [0, 2]], "not symmetric: row 1, column 2 holds 1.5"),
        ([[1, 2], [2, 1]], "not positive definite"),
        ([[1, 1], [1, 1]], "not positive definite"),
        ([[1, 0], [0, 0]], "variance in row 2"),
    ],
)
def test_what_is_no_covariance_is_refused_with_the_reason(matrix, reason):
    with pytest.raises(InputError, match=reason):
        covariance.split(np.array(matrix, float))


def test_very_different_scales_are_accepted():
    sd, correlation = covariance.split(np.array([[1e40, 0.5], [0.5, 1e-40]]))
    assert_allclose([*sd, correlation[0, 1]], [1e20, 1e-20, 0.5])


@pytest.mark.parametrize("share", [0.393, 0.95])
def test_an_ellipse_holds_its_share(share):
    mean = np.array([1.0, -2.0])
    gaps = covariance.ellipse(mean, SIGMA, share).T - mean
    assert_allclose(stats.chi2.cdf(np.sum(gaps @ np.linalg.inv(SIGMA) * gaps, axis=1), 2), share)


def test_a_singular_ellipse_is_a_line():
    x, y = covariance.ellipse(np.zeros(2), np.array([[1.0, -2], [-2, 4]]), 0.9)
    assert_allclose(y, -2 * x, atol=1e-12)


def test_principal_axes():
    axes = covariance.principal_axes(SIGMA)
    assert_allclose(axes.T @ axes, SIGMA)
    assert_allclose(axes @ axes.T, np.diag(linalg.svdvals(SIGMA)), atol=1e-12)
