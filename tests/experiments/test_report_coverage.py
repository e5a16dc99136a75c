"""How often a whole report's intervals cover, where two kinds of trouble meet."""

import numpy as np
import pytest
from scipy import signal

import gausslab
from gausslab import Observations
from gausslab.tables.table import Column, Table

SAMPLES = 300


def reports(make, **settings):
    random = np.random.default_rng(8)
    for _ in range(SAMPLES):
        columns = tuple(Column(name, each) for name, each in zip("xy", make(random), strict=False))
        yield gausslab.report(
            Table("t", columns, np.arange(len(columns[0].values), dtype=np.int32)), **settings
        )


def covered(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


def autoregressive(random, phi=0.8, n=200):
    return signal.lfilter([(1 - phi**2) ** 0.5], [1, -phi], random.standard_normal(n + 50))[50:]


def censored(x, limit):
    return Observations(np.where(x < limit, -np.inf, x), np.maximum(x, limit))


@pytest.mark.parametrize(
    ("make", "settings", "least"),
    [
        (lambda random: [censored(random.standard_normal(12), -0.2)], {}, 0.92),
        (lambda random: [censored(autoregressive(random), -0.5)], {}, 0.88),
        (lambda random: [Observations(autoregressive(random).round())], {"resolution": 1}, 0.88),
    ],
    ids=["censored", "censored and dependent", "rounded and dependent"],
)
def test_a_columns_intervals(make, settings, least):
    columns = [report.columns[0] for report in reports(make, **settings)]
    assert covered((each.intervals.mean for each in columns), 0) >= least
    assert covered((each.intervals.sd for each in columns if each.intervals.sd[0] > 0), 1) >= least


def test_the_joint_mean_where_a_fifth_is_missing_depending_on_the_other_column():
    def make(random):
        x = random.standard_normal(150)
        return Observations(x), Observations(
            np.where(x > 0.84, np.nan, 0.8 * x + 0.6 * random.standard_normal(150))
        )

    assert covered((report.joint.mean_interval[1] for report in reports(make)), 0) >= 0.92


def test_censored_gaussian_samples_seldom_get_another_finding():
    columns = [
        report.columns[0] for report in reports(lambda random: [censored(random.normal(9, 1, 60), 8.5)])
    ]
    assert np.mean([[finding.kind for finding in each.findings] == ["censored"] for each in columns]) >= 0.85
