import math
from dataclasses import astuple, replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, stats

from gausslab.core import likelihood
from gausslab.core.bounds.censored import Censored, terms
from gausslab.core.bounds.goodness import goodness_of_fit
from gausslab.core.bounds.intervals import approximate_tolerance, profile_intervals, share_beyond
from gausslab.core.estimates import fit_one
from gausslab.core.intervals import intervals, tolerance
from gausslab.core.lognormal import in_data_units, logarithms
from gausslab.core.moments import Moments
from gausslab.core.observations import Observations
from gausslab.errors import InputError
from tests.core.bounds import INF, expanded, limited, mixed, naive, parsed

DATA = mixed()
MIXED = Censored.of(DATA)
ONE_SIDED = parsed(["<1", ">1", "<2", ">2", "<3", ">3"], [1, 4, 2, 3, 3, 2])


def best(function, *start):
    options = {"xatol": 1e-9, "fatol": 1e-12}
    return optimize.minimize(lambda p: -function(*p), start, method="Nelder-Mead", options=options)


def estimates(data):
    fit = Censored.of(data).fit
    return fit.n, fit.mean, fit.sd_ml, fit.log_likelihood


def test_reference_values(outside_data):
    def cells(name):
        return (outside_data / "incomplete" / name).read_text(encoding="utf-8").splitlines()[1:]

    lead, salinity = parsed(cells("non-detects.csv")), parsed(cells("salinity.csv"))
    assert_allclose(estimates(lead), [12, 0.5108471040, 0.5417122267, -9.0423211138], rtol=1e-9)
    assert_allclose(estimates(salinity), [108, 31.57571831, 12.40066049, -141.23981624], rtol=1e-9)
    bins, count = zip(*(cell.replace("-", " to ").split(",") for cell in cells("bins.csv")), strict=True)
    assert_allclose(estimates(parsed(bins, list(map(int, count))))[:3], [100, 858.5012297, 78.7093472], 1e-9)
    size, count = np.loadtxt(cells("chests.csv"), delimiter=",").T
    chests = Observations(size, count=count)
    fit = Censored.of(chests).fit
    assert_allclose([fit.n, fit.mean, fit.variance_unbiased], [5738, 39.83182293, 4.20092542], rtol=2e-9)
    assert_allclose(estimates(chests.rounded(1)), [5738, 39.83182807, 2.02901440, -12259.265652], rtol=3e-9)
    assert_allclose(Censored.of(lead).share_below_zero, stats.norm.cdf(0, 0.5108471040, 0.5417122267))


@pytest.mark.parametrize("data", [DATA, mixed(3000), ONE_SIDED, DATA.rounded(1e-3), DATA.rounded(3)])
def test_the_fit_is_the_maximum_of_the_naive_likelihood(data):
    top = best(lambda mean, log_sd: naive(data, mean, math.exp(log_sd)), 4, 1)
    assert_allclose(estimates(data), [data.count.sum(), top.x[0], math.exp(top.x[1]), -top.fun], rtol=1e-6)


def test_counts_give_what_the_expanded_column_gives():
    long = expanded(DATA)
    assert_allclose(estimates(DATA), estimates(long), rtol=1e-12)
    assert (MIXED.below, MIXED.above) == ((long.low == -INF).sum(), (long.high == INF).sum())
    assert MIXED.below + MIXED.above + MIXED.between == (long.low < long.high).sum()
    assert math.isnan(MIXED.fit.variance_unbiased) and math.isnan(MIXED.fit.sd_corrected)
    assert_allclose(goodness_of_fit(MIXED), goodness_of_fit(Censored.of(long)))
    huge = Censored.of(replace(DATA, count=DATA.count * 1e12))
    assert_allclose([huge.fit.mean, huge.fit.sd_ml], estimates(DATA)[1:3], rtol=1e-12)
    ours = profile_intervals(huge)
    assert_allclose(np.diff(ours.mean) / 2, 1.959964e-6 * profile_intervals(MIXED).mean_error, rtol=1e-5)
    exact = stats.norm.interval(0.95, huge.fit.mean, huge.fit.sd_ml)
    assert_allclose([ours.prediction, approximate_tolerance(huge, 0.95, 0.95).two_sided], [exact] * 2, 1e-5)


@pytest.mark.parametrize(("offset", "scale"), [(2.0**46, 1), (0, 3e160), (0, 3e-170), (-1e6, 2.0**-20)])
@pytest.mark.parametrize("cells", [["<1", "2", "2.5", "3 to 4", ">3.5"], ["1 to 2", "2 to 3", "3 to 5"]])
def test_offset_and_scale_cost_no_digits(cells, offset, scale):
    data = parsed(cells)
    plain = Censored.of(data)
    moved = Censored.of(Observations(offset + scale * data.low, offset + scale * data.high))
    assert_allclose(moved.fit.mean, offset + scale * plain.fit.mean, rtol=1e-14)
    assert_allclose(moved.fit.sd_ml, scale * plain.fit.sd_ml, rtol=1e-12)
    assert_allclose(profile_intervals(moved).sd, scale * np.array(profile_intervals(plain).sd), rtol=1e-7)
    assert ("out of float range" in moved.fit.note) == math.isnan(moved.fit.variance_ml) == (offset == 0)


@pytest.mark.parametrize(("far", "count"), [(40, 1e6), (1e4, 1e12)])
def test_a_bound_far_out(far, count):
    def by_logarithms(mean, sd):
        return count * stats.norm.logpdf([-1, 1], mean, sd).sum() + stats.norm.logsf(far, mean, sd)

    above, below = (
        Censored.of(parsed(["-1", "1", bound], [count, count, 1])).fit for bound in (f">{far}", f"<{-far}")
    )
    assert_allclose(above.log_likelihood, by_logarithms(above.mean, above.sd_ml), rtol=1e-14)
    assert_allclose([below.mean, below.sd_ml], [-above.mean, above.sd_ml], rtol=1e-15, atol=1e-15)
    beyond = far + above.variance_ml / far  # its expected value
    assert_allclose(above.mean, beyond / (2 * count + 1), rtol=1e-5)


def test_idle_bounds_and_tiny_intervals_leave_the_plain_fit():
    x = np.array([1.0, 2, 6])
    assert_allclose(estimates(parsed(["1", "2", "6", "<1e300", ">-1e300"]))[1:3], [3, x.std()], rtol=1e-13)
    assert_allclose(estimates(Observations(x).rounded(1e-11))[1:3], [3, x.std()], rtol=1e-13)
    fit = Censored.of(Observations(np.r_[x, np.nan])).fit
    assert fit == fit_one(Moments.of(x), missing=1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (parsed(["<1", "<2"]), "below a limit"),
        (parsed([">1", ">2", "5"], [1, 1, 0]), "above a limit"),
        (parsed(["0 to 2", "1 to 3", "<5"]), "agrees with every"),
        (parsed(["0 to 1", "1 to 2"]), "agrees with every"),
        (parsed(["0.1", "0.2"]).rounded(0.1), "agrees with every"),
        (parsed(["1", "1", "<2"]), "agrees with every"),
        (parsed(["<1", ">1"]), "agrees with every"),
        (parsed(["<1", ">5"], [5, 5]), "more spread"),
        (parsed(["<0.1", "<0.3", ">0.2"]), "more spread"),
    ],
)
def test_no_maximum_is_said_and_nothing_is_estimated(data, cause):
    censored = Censored.of(data)
    assert "no maximum" in censored.fit.note and cause in censored.fit.note
    share, interval = share_beyond(censored, 0)
    parts = *astuple(profile_intervals(censored)), *astuple(approximate_tolerance(censored, 0.9, 0.9))
    others = share, interval, goodness_of_fit(censored), censored.share_below_zero
    assert np.isnan(np.hstack([*astuple(censored.fit)[1:7], *parts, *others])).all()
    assert not len(censored.contour(0.95)[0])
    path = [(0.0, 1.0)]
    for _ in range(30):
        path.append(censored.uphill(*path[-1]))
    assert (np.diff([censored.log_likelihood(*point) for point in path]) >= 0).all()


def test_the_surface_is_the_naive_one():
    means, variances = np.array([[3.0], [6]]), np.array([2.0, 5, 30])
    expected = [[naive(DATA, mean, variance**0.5) for variance in variances] for mean in means[:, 0]]
    assert_allclose(MIXED.log_likelihood(means, variances), expected, rtol=1e-9)
    assert_allclose(terms(DATA, 3, 5).sum(), expected[0][1], rtol=1e-12)
    slopes = optimize.approx_fprime([3, 5], lambda p: naive(DATA, p[0], p[1] ** 0.5), 1e-7)
    assert_allclose(MIXED.score(3, 5), slopes, rtol=1e-5)
    assert_allclose(MIXED.best_variance(3), best(lambda v: naive(DATA, 3, v**0.5), 9).x, rtol=1e-6)
    assert Censored.of(parsed(["0 to 2", "<3"])).best_variance(1) == 0
    assert Censored.of(ONE_SIDED).best_variance(-50) == INF


@pytest.mark.parametrize("start", [(0, 1), (500, 1e-4), (-40, 1e6)])
def test_climbing_never_falls_and_arrives(start):
    path = [start]
    for _ in range(90):
        path.append(MIXED.uphill(*path[-1]))
    assert (np.diff([MIXED.log_likelihood(*point) for point in path]) >= 0).all()
    assert_allclose(path[-1], [MIXED.fit.mean, MIXED.fit.variance_ml], rtol=1e-6)


@pytest.mark.parametrize(("data", "rtol"), [(DATA, 1e-8), (mixed(20_000), 5e-3)])
def test_contours_are_closed_and_level(data, rtol):
    censored = Censored.of(data)
    means, variances = censored.contour(0.95)
    assert (means[0], variances[0]) == (means[-1], variances[-1])
    values = np.array([naive(data, *point) for point in zip(means[::9], variances[::9] ** 0.5, strict=True)])
    assert_allclose(
        2 * (censored.fit.log_likelihood - values), likelihood.drop_quantile(censored.fit.n, 0.95), rtol
    )


def test_profile_intervals_end_at_the_cut():
    def cut(k):
        return k * math.log1p(stats.t.ppf(0.975, k - 1) ** 2 / (k - 1))

    ours, top = profile_intervals(MIXED), MIXED.fit.log_likelihood
    for mean, sd, share in zip(ours.mean, ours.sd, share_beyond(MIXED, high=8)[1], strict=True):
        z = stats.norm.isf(share)
        assert_allclose(2 * (top + best(lambda s, m=mean: naive(DATA, m, s), 2).fun), cut(MIXED.fit.n), 1e-6)
        assert_allclose(
            2 * (top + best(lambda m, s=sd: naive(DATA, m, s), 5).fun), cut(MIXED.two_sided), 1e-6
        )
        drop = top + best(lambda s, z=z: naive(DATA, 8 - z * s, s), 2).fun
        assert_allclose(2 * drop, cut(MIXED.two_sided), rtol=0.01)


@pytest.mark.parametrize("n", [2, 3, 10, 500])
def test_exact_values_give_the_exact_theory(n):
    censored = Censored.of(Observations(np.random.default_rng(n).normal(3, 2, n)))
    ours, exact = profile_intervals(censored), intervals(censored.fit)
    assert_allclose([ours.mean, ours.prediction], [exact.mean, exact.prediction], rtol=1e-5)
    ours, exact = approximate_tolerance(censored, 0.9, 0.95), tolerance(censored.fit, 0.9, 0.95)
    assert_allclose([ours.lower, ours.upper], [exact.lower, exact.upper], rtol=1e-7)
    surface = likelihood.ExactSurface(censored.fit)
    assert_allclose(censored.score(1, 2), surface.score(1, 2))
    assert_allclose(censored.best_variance(1), surface.best_variance(1))
    assert_allclose(censored.log_likelihood(1, 2), surface.log_likelihood(1, 2))
    assert_allclose(np.ptp(censored.log_likelihood(*surface.contour(0.5))), 0, atol=1e-7)


def test_ends_that_the_data_do_not_limit():
    ours = profile_intervals(Censored.of(ONE_SIDED))
    assert_array_equal([ours.mean, ours.sd], [[-INF, INF], [np.nan, np.nan]])
    ours = profile_intervals(Censored.of(replace(ONE_SIDED, count=ONE_SIDED.count * 100)))
    assert_allclose(np.diff(ours.mean) / 2, 1.96 * ours.mean_error, rtol=0.02)


def test_the_lognormal_fit_is_in_the_units_of_the_data():
    data = parsed(["<0.5", "0 to 0.8", "0.7", "1.2", "2 to 3", ">4", "9"], [3, 1, 2, 1, 1, 1, 1])

    def by_scipy(mean, sd):
        law, exact = stats.lognorm(sd, scale=math.exp(mean)), data.low == data.high
        return data.count @ np.log(np.where(exact, law.pdf(data.low), law.cdf(data.high) - law.cdf(data.low)))

    ours, top = Censored.of(logarithms(data)).fit, best(by_scipy, 0, 1)
    assert_allclose([ours.mean, ours.sd_ml], top.x, rtol=1e-6)
    assert_allclose(in_data_units(ours.log_likelihood, logarithms(data)), -top.fun)
    for cell in ("0", "<0", "-1"):
        with pytest.raises(InputError, match="above 0"):
            logarithms(parsed(["1", "2", cell]))


def test_other_shapes_are_rejected_where_the_data_allow_a_test():
    random = np.random.default_rng(3)
    for x in (random.lognormal(size=300), random.standard_t(2, 300), random.uniform(-3, 3, 300)):
        assert goodness_of_fit(Censored.of(limited(x, np.quantile(x, 0.2)))) < 1e-3
        assert goodness_of_fit(Censored.of(Observations(np.round(2 * x) / 2).rounded(0.5))) < 1e-3
    assert math.isnan(goodness_of_fit(Censored.of(parsed(["<1", "2", "3", "5"]))))
    assert math.isnan(goodness_of_fit(Censored.of(parsed(["<1", "1 to 2", ">2"], [30, 50, 40]))))


def test_progress_rises_and_can_cancel():
    shares = []
    Censored.of(DATA, shares.append)
    assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        Censored.of(DATA, lambda share: share / 0)
