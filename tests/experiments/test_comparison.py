"""Groups against scipy's tests, and how often the comparison is wrong."""

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats

import gausslab
from gausslab.tables.examples import read_example


def compared(*samples, **settings):
    frame = pd.DataFrame({name: pd.Series(x) for name, x in zip("abcd", samples, strict=False)})
    return gausslab.report(frame, columns=list(frame), compare_columns=True, **settings).comparison


@pytest.mark.parametrize("scale", [1, 1e-170, 1e170])
def test_two_groups(scale):
    a, b = np.random.default_rng(1).normal([[10], [11]], [[1], [2]], (2, 14))
    result, welch = compared(a[:9] * scale, b * scale, level=0.9), stats.ttest_ind(a[:9], b, equal_var=False)
    assert (result.means.statistic, result.means.p) == pytest.approx((welch.statistic**2, welch.pvalue))
    assert np.divide(result.difference.interval, scale) == pytest.approx(welch.confidence_interval(0.9))
    assert (result.spreads.statistic, result.spreads.p) == pytest.approx(stats.levene(a[:9], b))
    assert result.sd_ratio.value == pytest.approx(a[:9].std(ddof=1) / b.std(ddof=1))
    assert result.widened is None


def test_michelsons_experiments():
    table = read_example("michelson1879")
    result = gausslab.report(table, columns=["Speed"], group="Expt", level=0.8).comparisons["Speed"]
    assert (result.means.statistic, result.means.p) == pytest.approx((3.0060671, 0.02737793))
    assert (result.pooled_variance_ml, result.pooled_variance_unbiased) == pytest.approx(
        (5235.1, 5510.631579)
    )
    assert result.spreads.p == pytest.approx(stats.levene(*table.numbers("Speed").reshape(5, 20)).pvalue)
    assert result.widened.means.p > 0.05 and "0.027 if rows were independent" in result.verdict
    assert result.difference is None and result.widened.spreads.p >= result.spreads.p
    shown = gausslab.run(
        "comparison", gausslab.Scenario(data=table, columns=["Speed"], group="Expt", level=0.8)
    )
    assert shown == result


def test_counts_are_as_many_rows():
    sizes, counts = np.tile(np.arange(7.0), 2), np.array([1, 4, 9, 12, 8, 3, 1, 2, 3, 6, 9, 11, 7, 3])
    frame = pd.DataFrame({"x": sizes, "k": counts, "g": list("p" * 7 + "q" * 7)})
    result = gausslab.report(frame, columns=["x"], count="k", group="g").comparisons["x"]
    parts = np.repeat(sizes[:7], counts[:7]), np.repeat(sizes[7:], counts[7:])
    assert result.means.p == pytest.approx(stats.ttest_ind(*parts, equal_var=False).pvalue)
    assert result.spreads.p == pytest.approx(stats.levene(*parts).pvalue)


def test_groups_without_a_spread_or_a_label_are_left_out():
    frame = pd.DataFrame({"x": [1, 2, 4, 3, 5, 8, 7, 7, 50, 60.0], "g": [*"aaabbbcc", None, None]})
    result = gausslab.report(frame, group="g").comparisons["x"]
    assert result.groups == ("a", "b") and result.verdict.endswith("for want of a spread: c.")
    assert result.pooled_variance_ml == pytest.approx(3 * (np.var([1, 2, 4]) + np.var([3, 5, 8])) / 8)
    assert "takes two groups" in compared([1.0, 2, 4], [3.0, 3, 3]).verdict


def non_detects(random, n):
    return [f"{x:.4f}" if x > -0.4 else "<-0.4" for x in random.standard_normal(n)]


@pytest.mark.parametrize(
    ("make", "least"),
    [
        (lambda random, n: random.standard_normal(n // 3), 0.92),
        (lambda random, n: random.laplace(size=n), 0.9),
        (non_detects, 0.91),
        (lambda random, n: signal.lfilter([1], [1, -0.7], random.standard_normal(4 * n + 30))[30:], 0.9),
    ],
    ids=["Gaussian", "Laplace", "censored", "dependent"],
)
def test_groups_of_one_population_seldom_differ(make, least):
    random = np.random.default_rng(4)
    results = [compared(make(random, 18), make(random, 33)) for _ in range(250)]
    right = [
        (
            (each.widened or each).means.p > 0.05,
            (each.widened or each).spreads.p > 0.05,
            each.difference.interval[0] < 0 < each.difference.interval[1],
            each.sd_ratio.interval[0] < 1 < each.sd_ratio.interval[1],
        )
        for each in results
    ]
    shares = np.mean(right, axis=0)
    assert (shares >= least).all() and (shares < 1).all()
