import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import differentiate, stats

from gausslab.core import incomplete
from gausslab.core.covariance import autoregressive, shrink, shrink_correlations
from gausslab.core.estimates import fit_joint
from gausslab.core.incomplete import fit_incomplete
from gausslab.core.moments import Moments
from gausslab.errors import InputError

NA = np.nan


def gappy(n, dim, share, seed=0):
    random = np.random.default_rng(seed)
    rows = random.multivariate_normal(np.arange(dim), autoregressive(dim, 0.7), n)
    return np.where(random.random(rows.shape) < share, NA, rows)


def naive(rows, mean, covariance):
    seen = ~np.isnan(rows)
    total = 0
    for has in np.unique(seen[seen.any(axis=1)], axis=0):
        law = stats.multivariate_normal(mean[has], covariance[np.ix_(has, has)])
        total += np.sum(law.logpdf(rows[(seen == has).all(axis=1)][:, has]))
    return total


def test_reference_values(outside_data):
    path = outside_data / "messy/r_writecsv_airquality.csv"
    ours = fit_incomplete(list(np.genfromtxt(path, delimiter=",", skip_header=1, usecols=(1, 2, 3, 4)).T))
    assert ours.by_em and ours.fit.n == 153 and np.isnan(ours.fit.covariance_unbiased).all()
    assert_allclose(ours.fit.mean, [41.871, 184.847, 9.958, 77.882], rtol=0, atol=5e-4)
    assert_allclose(ours.fit.covariance_ml[0], [1044.019, 942.530, -64.636, 209.564], rtol=0, atol=5e-4)
    assert_allclose(ours.fit.log_likelihood, -2326.697383, rtol=0, atol=5e-7)


def test_the_fit_is_the_top_of_the_naive_likelihood_and_the_interval_has_its_curvature():
    rows = gappy(40, 3, 0.3)
    ours, (i, j) = fit_incomplete(list(rows.T)), np.triu_indices(3)
    top = np.r_[ours.fit.mean, ours.fit.covariance_ml[i, j]]

    def at(point):
        covariance = np.zeros((3, 3))
        covariance[i, j] = covariance[j, i] = point[3:]
        return naive(rows, point[:3], covariance)

    assert_allclose(ours.fit.log_likelihood, at(top), rtol=1e-11)
    slopes = differentiate.jacobian(
        lambda p: np.apply_along_axis(at, 0, p), top, initial_step=1e-3, maxiter=1
    )
    assert_allclose(slopes.df, 0, atol=1e-7)
    steps = 1e-4 * np.eye(9)
    bend = [
        [at(top + a - b) + at(top - a + b) - at(top + a + b) - at(top - a - b) for a in steps] for b in steps
    ]
    variance, n = np.linalg.inv(np.array(bend) / 4e-8).diagonal()[:3], (~np.isnan(rows)).sum(axis=0)
    expected = stats.t.interval(0.95, n - 3, ours.fit.mean, np.sqrt(variance * n / (n - 3)))
    assert_allclose(ours.mean_interval().T, expected, atol=1e-5)


@pytest.mark.parametrize(("noise", "kept"), [(1, 0.5), (1, 0.004), (1e-4, 0.5)])
def test_one_column_with_gaps_gives_the_regression_estimates(noise, kept):
    """EM alone would crawl where the column is rarely seen."""
    x, error = np.random.default_rng(1).normal(size=(2, 3000))
    y, seen = 2 * x + noise * error, x > np.quantile(x, 1 - kept)
    slope, intercept = np.polyfit(x[seen], y[seen], 1)
    residual = np.var(y[seen] - slope * x[seen])
    ours = fit_incomplete([x, np.where(seen, y, NA)])
    assert_allclose(ours.fit.mean, [x.mean(), intercept + slope * x.mean()], atol=1e-8)
    assert_allclose(ours.fit.covariance_ml[1], [slope * x.var(), residual + slope**2 * x.var()], rtol=1e-8)
    assert_allclose(ours.mean_interval()[0], stats.t.interval(0.95, 2999, x.mean(), stats.sem(x)), rtol=1e-5)


def test_counts_offsets_and_scales():
    rows, count = np.round(gappy(60, 3, 0.2) * 64), np.random.default_rng(0).integers(0, 4, 60)
    ours, expanded = fit_incomplete(list(rows.T), count), fit_incomplete(list(np.repeat(rows, count, 0).T))
    assert ours.by_em and (ours.fit.n, ours.fit.missing) == (expanded.fit.n, expanded.fit.missing)
    assert_allclose(ours.fit.covariance_ml, expanded.fit.covariance_ml, rtol=1e-10)
    assert_allclose(ours.mean_interval(), expanded.mean_interval(), rtol=1e-9)
    assert_allclose(fit_incomplete(list(rows.T), count * 1e12).fit.sd_ml, ours.fit.sd_ml, rtol=1e-10)
    scale = np.array([1, 3e160, 3e-170])
    moved = fit_incomplete(list((rows * scale + [4e12, 0, 0]).T), count).fit
    assert_allclose(moved.sd_ml, scale * ours.fit.sd_ml, rtol=1e-10)
    assert_allclose(moved.correlation, ours.fit.correlation, rtol=1e-10)


def test_complete_rows_keep_their_digits_and_get_t_intervals():
    rows = gappy(30, 3, 0)
    plain = fit_joint(Moments.of(rows))
    for extra, asked in ((np.empty((0, 3)), False), ([[NA] * 3], False), ([[1, NA, 2]], True)):
        ours = fit_incomplete(list(np.vstack([extra, rows]).T), complete_rows=asked)
        assert (ours.by_em, ours.reason, ours.fit.missing) == (False, "", len(extra))
        assert_array_equal(ours.fit.covariance_unbiased, plain.covariance_unbiased)
        assert_allclose(
            ours.mean_interval().T, stats.t.interval(0.95, 29, rows.mean(axis=0), stats.sem(rows))
        )
    with pytest.raises(InputError, match="equal length"):
        fit_incomplete([np.zeros(2), np.zeros(3)])


def test_no_row_need_be_complete():
    rows = gappy(300, 3, 0)
    rows[np.arange(300), np.arange(300) % 3] = NA
    assert_allclose(fit_incomplete(list(rows.T)).fit.covariance_ml, autoregressive(3, 0.7), atol=0.25)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([[1, NA], [NA, 2], [3, NA], [NA, 5]], "column 1 and column 2 are never seen together"),
        ([[1, 1, NA], [-1, -1, NA], [NA, 1, 1], [NA, -1, -1], [1, NA, -1], [-1, NA, 1]], "too few rows (2)"),
        ([[0, 32], [5, NA], [10, 50], [20, 68], [NA, 3]], "depend linearly"),
        ([[1, 5], [2, NA], [3, 5], [4, 5]], "no spread in column 2"),
        ([[1, NA], [2, NA]], "no values in column 2"),
        ([[1, 5], [2, 3], [4, 4], [3, NA], [7, NA]], "pad the ends"),
        (gappy(100, 41, 0.001), "at most 40 columns"),
        (gappy(5000, 40, 0.2), "patterns"),
    ],
)
def test_the_complete_rows_are_fitted_instead_with_the_reason(rows, reason):
    rows = np.array(rows, float)
    ours = fit_incomplete(list(rows.T))
    assert reason in ours.reason and not ours.by_em
    assert_array_equal(ours.fit.mean, Moments.of(rows[~np.isnan(rows).any(axis=1)]).mean)


def test_an_iteration_that_merely_stopped_is_not_reported(monkeypatch):
    monkeypatch.setattr(incomplete, "_WORK", 200)
    ours = fit_incomplete(list(gappy(40, 3, 0.3).T))
    assert not ours.by_em and "locate a maximum" in ours.reason


def test_shrinking_the_correlations_ignores_units():
    rows, scale = gappy(12, 4, 0), np.array([1, 1e3, 1e-3, 5])
    expected, weight = shrink(np.corrcoef(rows.T), 12)
    shrunk, ours = shrink_correlations(np.cov((rows * scale).T, bias=True), 12)
    sd = rows.std(axis=0) * scale
    assert_allclose(shrunk, expected * np.outer(sd, sd))
    assert 0 < ours < 1 and ours == pytest.approx(weight)
    batch = shrink_correlations(np.array([np.cov(rows.T), np.cov((rows * scale).T, bias=True)]), 12)
    assert_allclose(batch[0][1], shrunk)
