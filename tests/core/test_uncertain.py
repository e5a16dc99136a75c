from dataclasses import astuple

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from gausslab.core.observations import Observations
from gausslab.core.uncertain import combine

X, U = np.array([1.0, 2.5, 2, 4.25]), np.array([0.5, 0.25, 1, 0.75])


def combined(x, u, count=None):
    return combine(Observations(x, None, count, u).checked())


def test_reference_values(outside_data):
    lines = (outside_data / "incomplete/uncertain.csv").read_text(encoding="utf-8").splitlines()[1:]
    ours = combined(*np.loadtxt(lines, delimiter="±").T)
    weighted = [ours.weighted_mean, ours.weighted_standard_error, ours.chi_square]
    assert_allclose(weighted, [10.17416268, 0.04150286783, 14.16799575], rtol=1e-9)
    excess = [ours.excess_variance_ml, ours.excess_variance_reml, ours.mean]
    assert_allclose(excess, [0.03931008, 0.07756029, 10.21527909], rtol=0, atol=1e-8)


def test_equal_uncertainties_give_the_plain_estimates():
    ours = combined(X, 0.5)
    assert_allclose(
        [ours.excess_variance_ml, ours.excess_variance_reml], [X.var() - 0.25, X.var(ddof=1) - 0.25]
    )
    student = stats.t.interval(0.95, 3, X.mean(), stats.sem(X))
    assert_allclose(combined(X, 1e-3).mean_interval, student)
    assert combined(X, 5).excess_variance_reml == 0


def test_the_highest_of_several_peaks_is_taken():
    random, grid = np.random.default_rng(0), np.r_[0, np.geomspace(1e-8, 1e4, 3000)][:, None]
    for _ in range(150):
        u = np.exp(random.normal(0, 2, 4))
        x = random.normal(0, np.hypot(u, 0.5))
        ours = combined(x, u)
        variance = u**2 + np.vstack([[ours.excess_variance_ml], [ours.excess_variance_reml], grid])
        mean = np.average(x + 0 * variance, axis=1, weights=1 / variance, keepdims=True)
        ml = stats.norm.logpdf(x, mean, variance**0.5).sum(axis=1)
        reml = ml - np.log((1 / variance).sum(axis=1)) / 2
        assert ml[0] >= ml.max() - 1e-9 and reml[1] >= reml.max() - 1e-9


def test_counts_give_what_the_expanded_column_gives():
    count = [2, 0, 5, 3]
    ours, expanded = combined(X, U, count), combined(np.repeat(X, count), np.repeat(U, count))
    assert_allclose(np.hstack(astuple(ours)[:-1]), np.hstack(astuple(expanded)[:-1]), rtol=1e-9)
    huge = combined(X, U, np.array(count) * 1e12)
    assert_allclose([huge.excess_variance_ml, huge.excess_variance_reml], ours.excess_variance_ml, rtol=1e-9)


@pytest.mark.parametrize(("offset", "scale"), [(2.0**40, 1), (0, 3e160), (0, 3e-170)])
def test_offset_and_scale_cost_no_digits(offset, scale):
    plain, moved = combined(X, U), combined(offset + scale * X, scale * U)
    assert_allclose(moved.mean_interval, offset + scale * np.array(plain.mean_interval), rtol=1e-10)
    assert_allclose(
        [moved.standard_error / scale, moved.chi_square], [plain.standard_error, plain.chi_square]
    )


def test_what_cannot_be_combined_is_said():
    assert "uncertainty of 0" in combined([1, 2], [0, 1]).note
    assert "No exact value" in combined([1, 2], None).note
    one = combined([1, 2], [0.5, np.nan])
    assert one.n == 1 and "One value" in one.note and "Left out" in one.note
    assert_allclose(one.mean_interval, stats.norm.interval(0.95, 1, 0.5))
