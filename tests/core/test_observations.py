from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gausslab.core.estimates import fit_one
from gausslab.core.moments import Moments
from gausslab.core.observations import Observations
from gausslab.errors import InputError

INF, NAN = np.inf, np.nan


def test_lists_are_converted_and_a_plain_column_is_not_copied():
    data = Observations([1, -INF, None, 4, -INF], [1, 2, NAN, 5, INF], [2, 3, 1, NAN, 1], 0.5).checked()
    assert_array_equal(data.low, [1, -INF, NAN, NAN, -INF])
    assert_array_equal(data.uncertainty, [0.5] * 5)
    assert data.counted(data.present) == 5
    values = np.arange(3.0)
    plain = Observations(values).checked()
    assert np.shares_memory(plain.low, values) and plain.high is plain.count is plain.uncertainty is None


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ((["a"],), "real numbers"),
        (([[1, 2]],), "one column"),
        (([1, 2], [1]), "2 observations, but 1 high ends"),
        (([1, 3], [1, 2]), "Observation 2 has its low end above"),
        (([-INF], [NAN]), "no high end"),
        (([NAN], [1]), "no low end"),
        (([1, INF],), "Observation 2 is infinite"),
        (([-INF], [-INF]), "infinite"),
        (([1], None, [-1]), "whole number"),
        (([1], None, [1.5]), "row 1 has 1.5"),
        (([1], None, [1e19]), "add up"),
        (([1], None, None, [-1]), "negative"),
    ],
)
def test_bad_input_is_refused(parts, message):
    with pytest.raises(InputError, match=message):
        Observations(*parts).checked()


def test_rounding_widens_exact_values_and_neighbours_share_an_end():
    data = Observations([0.1, 0.2, 0.3, 0.1 + 0.2, -INF, NAN], [0.1, 0.2, 0.3, 0.1 + 0.2, 0, NAN])
    wide = data.checked().rounded(0.1)
    assert_allclose(wide.low, [0.05, 0.15, 0.25, 0.25, -INF, NAN])
    assert_allclose(wide.high, [0.15, 0.25, 0.35, 0.35, 0, NAN])
    assert wide.high[0] == wide.low[1] and wide.high[1] == wide.low[2] == wide.low[3]
    for step in (0, -1, INF, NAN):
        with pytest.raises(InputError, match="resolution"):
            wide.rounded(step)


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (4e9, 1), (0, 3e160), (0, 3e-170)])
def test_counts_give_what_the_expanded_rows_give(offset, scale):
    random = np.random.default_rng(0)
    rows, count = offset + scale * random.normal(size=(50_000, 3)), random.integers(0, 4, 50_000)
    ours, expanded = Moments.of(rows, count), Moments.of(np.repeat(rows, count, axis=0))
    assert ours.n == expanded.n
    assert_allclose(ours.mean, expanded.mean, rtol=1e-15, atol=1e-14 * scale)
    assert_allclose(ours.sd(ours.n), expanded.sd(ours.n), rtol=1e-13)
    assert_allclose(ours.scatter, expanded.scatter, rtol=1e-10)


def test_huge_and_zero_counts():
    x, count = [4000000001, 4000000002, 4000000006, 1e300], [10**12, 3, 10**12 + 1, 0]
    pairs = [(Fraction(value), times) for value, times in zip(x, count, strict=True)]
    mean = sum(value * times for value, times in pairs) / sum(count)
    variance = sum((value - mean) ** 2 * times for value, times in pairs) / sum(count)
    fit = fit_one(Moments.of(x, count))
    assert fit.n == sum(count)
    assert_allclose([fit.mean, fit.variance_ml], [float(mean), float(variance)], rtol=1e-15)
    assert fit_one(Moments.of([0.1, 0.1, 7], [3, 10**12, 0])).variance_ml == 0
    assert Moments.of([1, 2], [0, 0]).n == 0
