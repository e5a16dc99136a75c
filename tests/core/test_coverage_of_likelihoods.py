"""Seeded simulations: 95% intervals cover at least 92% of the samples that have one."""

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

from gausslab.core.bounds.censored import Censored
from gausslab.core.bounds.goodness import goodness_of_fit
from gausslab.core.bounds.intervals import approximate_tolerance, profile_intervals, share_beyond
from gausslab.core.incomplete import fit_incomplete
from gausslab.core.observations import Observations
from gausslab.core.uncertain import combine
from tests.core.bounds import binned, limited


def holds(interval, truth=0):
    return np.nan if np.isnan(interval[0]) else interval[0] <= truth <= interval[1]


def fits(n, share, step, repeats):
    random = np.random.default_rng(0)
    for x in random.normal(size=(repeats, n)):
        censored = Censored.of(binned(x, step, random.random() * step) if step else limited(x, ndtri(share)))
        if not censored.fit.degenerate:
            yield censored


@pytest.mark.parametrize(
    "design", [(8, 0.2, 0), (8, 0.7, 0), (30, 0.5, 0), (100, 0.7, 0), (8, 0, 1), (100, 0, 0.5)]
)
def test_censored_and_binned(design):
    rows = []
    for censored in fits(*design, 500):
        ours, bounds = profile_intervals(censored), approximate_tolerance(censored, 0.95, 0.95)
        next_value, content = np.ptp(ndtr([ours.prediction, bounds.two_sided]), axis=1)
        share = holds(share_beyond(censored, high=1.5)[1], ndtr(-1.5))
        one_sided = ndtr(bounds.lower) <= 0.05, ndtr(bounds.upper) >= 0.95
        rows.append([holds(ours.mean), holds(ours.sd, 1), next_value, content >= 0.95, share, *one_sided])
    assert np.nanmean(rows, axis=0).min() >= 0.92


@pytest.mark.parametrize("design", [(30, 0.2, 0), (100, 0.7, 0), (100, 0, 0.5)])
def test_about_one_gaussian_in_twenty_is_rejected(design):
    assert 0.025 < np.mean([goodness_of_fit(censored) < 0.05 for censored in fits(*design, 1000)]) < 0.075


@pytest.mark.parametrize("n", [3, 10, 30])
@pytest.mark.parametrize("excess", [0.3, 1])
@pytest.mark.parametrize("one_precise", [False, True])
def test_uncertain(n, excess, one_precise):
    random, covered = np.random.default_rng(0), []
    for _ in range(500):
        u = np.r_[0.1, np.ones(n - 1)] if one_precise else random.lognormal(size=n)
        x = random.normal(0, np.hypot(u, excess))
        covered.append(holds(combine(Observations(x, uncertainty=u)).mean_interval))
    assert np.mean(covered) >= 0.92


@pytest.mark.parametrize(("n", "dim"), [(15, 2), (100, 4)])
def test_the_joint_mean_when_gaps_depend_on_another_column(n, dim):
    random, covered = np.random.default_rng(0), []
    for _ in range(500):
        x = 0.6 * random.normal(size=(dim, n)) + 0.8 * random.normal(size=n)
        x[1:][random.random((dim - 1, n)) < ndtr(1.5 * x[0] - 1)] = np.nan
        covered.append([holds(interval) for interval in fit_incomplete(list(x)).mean_interval()])
    assert np.mean(covered, axis=0).min() >= 0.92
