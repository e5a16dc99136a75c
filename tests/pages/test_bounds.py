"""What the pages draw of bounds and counts."""

import numpy as np
import pytest
from scipy import optimize, stats

from gausslab import Observations
from gausslab.pages.catalogue import PAGES
from gausslab.pages.content import Words
from gausslab.tables.table import Column, Labels, Table
from tests.experiments.running import table_of
from tests.pages.checking import assert_close
from tests.pages.oracles import ROWS, WITH_DATA
from tests.pages.showing import named, shown

X, KEPT = ROWS[:-1, 0], ROWS[:-1]
N, MEAN, S = len(X), X.mean(), X.std(ddof=1)

LIMIT = 40.0
EXACT, HIDDEN = X[X >= LIMIT], int((X < LIMIT).sum())
BOUNDED = WITH_DATA.but(
    data=Table(
        "t",
        (Column("mass", Observations(np.where(X < LIMIT, -np.inf, X), np.maximum(X, LIMIT))),),
        np.arange(2, N + 2, dtype=np.int32),
    ),
    columns=["mass"],
)


def log_likelihood(mean, sd):
    return stats.norm.logpdf(EXACT[:, None], mean, sd).sum(axis=0) + HIDDEN * stats.norm.logcdf(
        LIMIT, mean, sd
    )


ML_MEAN, ML_SD = optimize.fmin(lambda at: -log_likelihood(*at)[0], [40, 3], xtol=1e-11, ftol=1e-15, disp=0)


@pytest.mark.parametrize(
    ("view", "panel"),
    [("data-fit", "Histogram and fitted densities"), ("overview", "One sample: true and estimated Gaussian")],
)
def test_bounds_are_arrows_and_their_mass_a_shaded_tail(view, panel):
    marks, fitted = named(BOUNDED.but(view=view), panel), stats.norm(ML_MEAN, ML_SD)
    tail, bars, arrows = marks[f"{HIDDEN} below 40"], marks["Data"], marks["Bounds"]
    assert tail.x[-1] == LIMIT and tail.extra == pytest.approx(fitted.pdf(tail.x), rel=1e-5)
    assert marks["ML"].y == pytest.approx(fitted.pdf(marks["ML"].x), rel=1e-5)
    edges = np.r_[bars.x - bars.extra / 2, np.inf]
    assert edges[0] == pytest.approx(LIMIT) and bars.y * bars.extra == pytest.approx(
        np.histogram(EXACT, edges)[0] / N, abs=1e-6
    )
    assert (arrows.x[1::3] == LIMIT).all() and (arrows.x[::3] < LIMIT).all()
    assert not any(name.startswith("Corrected") for name in marks)


def test_the_quantiles_and_the_distribution_function_allow_for_bounds():
    scenario, ordered = BOUNDED.but(view="data-fit"), np.sort(EXACT)
    marks = named(scenario, "Q–Q plot")
    assert marks["Value"].y == pytest.approx([LIMIT, *ordered])
    assert stats.norm.cdf(marks["Value"].x) * N == pytest.approx(
        [HIDDEN, *np.arange(HIDDEN, N) + 0.5], abs=1e-4
    )
    assert marks["ML fit"].y == pytest.approx(ML_MEAN + ML_SD * marks["ML fit"].x)
    steps = named(scenario, "Distribution function")["Data, allowing for the bounds"]
    assert steps.x[2:-1] == pytest.approx([LIMIT, *ordered.repeat(2)]) and np.isnan(steps.x[1])
    assert steps.y[2:] * N == pytest.approx(np.arange(HIDDEN, N + 1).repeat(2), abs=1e-4)


def test_the_likelihood_tab_shows_the_surface_of_bounds():
    scenario = BOUNDED.but(view="likelihood", candidate_mean=42, candidate_variance=6)
    surface = named(scenario, "The surface, with confidence contours")
    assert (surface["Maximum"].x[0], surface["Maximum"].y[0]) == pytest.approx((ML_MEAN, ML_SD**2))
    contour = surface["95% contour"]
    drop = 2 * (log_likelihood(ML_MEAN, ML_SD) - log_likelihood(contour.x, contour.y**0.5))
    assert np.ptp(drop) < 1e-4 and drop[0] == pytest.approx(stats.chi2.ppf(0.95, 2), rel=0.05)
    along = named(scenario, "Slice along μ")
    assert along["ln p"].y == pytest.approx(log_likelihood(along["ln p"].x, 6**0.5))
    slope = np.diff(log_likelihood(42 + np.array([-1e-5, 1e-5]), 6**0.5)) / 2e-5
    assert np.diff(along["Tangent"].y) / np.diff(along["Tangent"].x) == pytest.approx(slope)
    assert named(scenario, "The terms of the sum")["Term"].y.sum() == pytest.approx(
        log_likelihood(42, 6**0.5)[0]
    )


def test_counts_weigh_the_histogram_and_the_likelihood():
    values, counts = np.arange(5.0), np.array([3, 11, 20, 9, 2])
    scenario = WITH_DATA.but(data=table_of(x=values, k=counts), columns=["x"], count="k", view="data-fit")
    bars = named(scenario, "Histogram and fitted densities")["Data"]
    assert_close([bars.x, bars.y], [values, counts / 45])
    scenario = scenario.but(view="likelihood", candidate_mean=1, candidate_variance=2)
    assert_close(
        named(scenario, "The terms of the sum")["Term"].y, counts * stats.norm.logpdf(values, 1, 2**0.5)
    )


@pytest.mark.parametrize("view", PAGES)
def test_no_page_drops_bounds_quietly(view):
    other = Column("other", Observations(KEPT[:, 1]))
    side = Labels("side", np.arange(N, dtype=np.int32) % 2, ("left", "right"))
    data = Table("t", (*BOUNDED.data.columns, other), BOUNDED.data.lines, (side,))
    _, contents = shown(BOUNDED.but(view=view, data=data, columns=["mass", "other"], group="side", draws=99))
    texts = [text for each in contents.values() for text in (each.title, each.warning)]
    texts += [line for each in contents.values() if isinstance(each, Words) for line in each.lines]
    texts += [mark.name for each in contents.values() for mark in getattr(each, "marks", ())]
    assert any(word in " ".join(texts).lower() for word in ("bound", "censored", "below a limit"))


@pytest.mark.parametrize("view", ["overview", "data-fit", "data-order", "data-estimates"])
def test_no_page_leads_with_an_impossible_mean(view):
    x = np.r_[np.full(30, 1.0), 1.2, 1.9, 2.5, 4, 7, 13]
    seen = Observations(np.where(x == 1, -np.inf, x), x)[np.random.default_rng(3).permutation(36)]
    data = Table("t", (Column("lead", seen),), np.arange(36, dtype=np.int32))
    numbers = {
        each.label: each.text for each in shown(BOUNDED.but(view=view, data=data, columns=["lead"]))[0]
    }
    logs = stats.norm.fit(stats.CensoredData(uncensored=np.log(x[30:]), left=np.zeros(30)))
    assert float(numbers["Median, if lognormal"]) == pytest.approx(np.exp(logs[0]), rel=1e-3)
    assert not any(label.startswith("Mean") for label in numbers)


def test_shrinkage_keeps_the_variances_of_columns_in_different_units():
    data = table_of(a=ROWS[:, 0] * 1000, b=ROWS[:, 1])
    scenario = WITH_DATA.but(view="multivariate-matrices", data=data, columns=["a", "b"], shrinkage=True)
    shrunk = shown(scenario)[1]["Estimate"].marks[0].extra.reshape(2, 2)
    assert_close(shrunk.diagonal(), [1e6 * ROWS[:, 0].var(), ROWS[:, 1].var()])
    smallest = named(scenario.but(view="multivariate-spectrum"), "Eigenvalues")["Shrunk (OAS)"].y[-1]
    assert smallest < ROWS[:, 1].var(ddof=1)
