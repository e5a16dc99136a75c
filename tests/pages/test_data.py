"""What the Data tab draws, and what the other tabs draw of bounds and counts."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, stats

from gausslab import Observations
from gausslab.pages.catalogue import PAGES
from gausslab.pages.content import Words
from gausslab.tables.table import Column, Labels, Table
from tests.experiments.running import table_of
from tests.pages.checking import assert_close, assert_reads, checked
from tests.pages.oracles import COLUMNS, ROWS, WITH_DATA
from tests.pages.showing import shown

X, KEPT = ROWS[:-1, 0], ROWS[:-1]
N, MEAN, S = len(X), X.mean(), X.std(ddof=1)
CLEAN = WITH_DATA.but(excluded=[N], level=0.9, content=0.8, upper_limit=45)
LEVEL = (90, "%")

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


def mean_interval(x):
    return stats.t.interval(0.9, len(x) - 1, x.mean(), stats.sem(x))


def sd_interval(x):
    return tuple(np.sqrt(len(x) * x.var() / stats.chi2.ppf([0.95, 0.05], len(x) - 1)))


def spanning(low, high):
    return low, "to", high


def check_count_and_mean(page):
    page.number("Values of mass", N, (0, "missing", 1, "excluded"))
    page.number("Mean", MEAN, (*LEVEL, *spanning(*mean_interval(X))))


def check_numbers(page):
    check_count_and_mean(page)
    page.number("Corrected sd", S, (*LEVEL, *spanning(*sd_interval(X))))
    assert_reads(page.take("Is it Gaussian?").text, ("p =", stats.shapiro(X).pvalue), digits=2)
    outside = page.take("Expected outside limits")
    assert_reads(outside.text, (100 * stats.norm.sf(45, MEAN, S), "%"))
    assert outside.detail.endswith(f"{(X > 45).sum()} seen")
    check_verdict(page)


def check_verdict(page):
    words = page["What to know"]
    assert not words.content.notes
    assert_reads(words.take(), ("consistent with a Gaussian", stats.shapiro(X).pvalue), digits=2)


def test_fit():
    ordered, z = np.sort(X), stats.norm.ppf((np.arange(N) + 0.625) / (N + 0.25))
    with checked(CLEAN.but(view="data-fit")) as page:
        check_numbers(page)
        plot = page["Histogram and fitted densities"]
        inside = X.clip(X.min() + 1e-9, X.max() - 1e-9)
        plot.bars("Data", lambda edges: np.histogram(inside, edges, density=True)[0])
        plot.post("Limit", 45)
        plot.bell("ML (÷ N)", MEAN, X.std())
        plot.bell("Corrected (÷ N−1)", MEAN, S)
        plot.dots("Excluded", ROWS[-1, 0], 0)
        plot.dots("Value", ordered, 0)

        plot, samples = page["Q–Q plot"], np.sort(np.random.default_rng(0).standard_normal((20_000, N)))
        band, fitted = plot.take("band", "90% pointwise"), MEAN + S * stats.zscore(samples, axis=1, ddof=1)
        assert_close(band.x, z)
        assert ((band.y < fitted) & (fitted < band.extra)).mean(axis=0) == pytest.approx(0.9, abs=0.015)
        plot.line("Corrected fit", z[[0, -1]], lambda x: MEAN + S * x)
        plot.dots("Value", z, ordered)

        plot = page["Distribution function"]
        left, right = plot.content.x.span
        plot.line("Data", np.r_[left, ordered.repeat(2), right], np.arange(N + 1).repeat(2) / N)
        plot.line("Corrected fit", ..., stats.norm(MEAN, S).cdf)


def test_order():
    lines, lags, centred = np.arange(2, N + 2), np.arange(1, N // 4 + 1), X - MEAN
    correlations = [centred[lag:] @ centred[:-lag] / (centred @ centred) for lag in lags]
    with checked(CLEAN.but(view="data-order")) as page:
        check_count_and_mean(page)
        page.number("Worth as independent values", N, "all of them")
        page.number("Correlation of neighbours", correlations[0], ("about", 0))
        plot = page["The values in row order"]
        plot.line("", lines, X)
        plot.level("Mean", MEAN)
        plot.dots("Value", lines, X)
        plot, noise = (
            page["Autocorrelation"],
            stats.zscore(np.random.default_rng(0).standard_normal((9000, N)), axis=1),
        )
        band = plot.take("band", "95% if independent")
        for lag, low, high in zip(lags, band.y[1:-1], band.extra[1:-1], strict=True):
            r = (noise[:, lag:] * noise[:, :-lag]).sum(axis=1) / N
            assert ((low < r) & (r < high)).mean() == pytest.approx(0.95, abs=0.015)
        plot.level("", 0)
        plot.sticks("", (lags, 0), (lags, correlations))
        plot.dots("Correlation", lags, correlations)
        check_verdict(page)


def test_order_of_a_long_drifting_column_and_of_blocks():
    random, lines = np.random.default_rng(1), np.arange(2, 4002)
    x = lines / 500 + random.standard_normal(4000)
    scenario = WITH_DATA.but(view="data-order", data=table_of(x=x), columns=["x"])
    marks = {mark.name: mark for mark in shown(scenario)[1]["The values in row order"].marks}
    stretches, band = x.reshape(400, 10), marks["Range of each stretch"]
    assert_close(
        [band.y, marks["Its mean"].y, band.extra], [stretches.min(1), stretches.mean(1), stretches.max(1)]
    )
    assert marks["Drift"].y == pytest.approx(np.polyval(np.polyfit(lines, x, 1), [2, 4001]), abs=0.02)

    codes = np.arange(90, dtype=np.int32) // 30
    x = np.array([0, 5, 2])[codes] + random.standard_normal(90)
    scenario = scenario.but(data=table_of((Labels("batch", codes, ("a", "b", "c")),), x=x))
    marks = {mark.name: mark for mark in shown(scenario)[1]["The values in row order"].marks}
    assert_close(marks["Group means"].y[::3], x.reshape(3, 30).mean(axis=1))
    assert_close(marks["Group means"].x[::3], [1.5, 31.5, 61.5])


def test_order_draws_one_standard_uncertainty_on_each_side():
    u = np.linspace(0.5, 2, N)
    table = Table("t", (Column("mass", Observations(X, uncertainty=u)),), np.arange(2, N + 2, dtype=np.int32))
    scenario = WITH_DATA.but(view="data-order", data=table, columns=["mass"])
    sticks = named(scenario, "The values in row order")["± its uncertainty"]
    assert_close([sticks.x[::3], sticks.y[::3], sticks.y[1::3]], [table.lines, X - u, X + u])


def two_sided_tolerance_factor():
    def half_width(z):
        return np.sqrt(stats.ncx2.ppf(0.8, 1, z * z / N))

    def confidence(k):
        chance = lambda z: stats.chi2.sf((N - 1) * (half_width(z) / k) ** 2, N - 1) * stats.norm.pdf(z)  # noqa: E731
        return 2 * integrate.quad(chance, 0, 9)[0]

    return optimize.brentq(lambda k: confidence(k) - 0.9, 1, 3, xtol=1e-12)


def test_estimates():
    variance, c4 = S**2, stats.chi.mean(N - 1) / np.sqrt(N - 1)
    factors = {
        "The next value (prediction)": (stats.t.ppf(0.95, N - 1) * np.sqrt(1 + 1 / N), "Student's t"),
        (80, "% of values (tolerance)"): (two_sided_tolerance_factor(), "exact Gaussian factor"),
        (80, "%, each side alone"): (
            stats.nct.ppf(0.9, N - 1, stats.norm.ppf(0.8) * N**0.5) / N**0.5,
            "exact Gaussian factor",
        ),
    }
    with checked(CLEAN.but(view="data-estimates")) as page:
        check_numbers(page)
        table = page["ML and corrected estimates, and the calls that give them"]
        table.header("Estimate", "Value", "numpy", "pandas", "R", "Excel")
        for row, value in enumerate((MEAN, X.var(), variance, X.std(), S)):
            table.cell(row, 1, value)
            title, by_numpy, by_pandas, *_ = (table.take(row, column) for column in (0, 2, 3, 4, 5))
            assert ("ddof=1" in by_numpy) == title.startswith("Corrected")
            assert (
                eval(by_numpy, {"np": np, "x": X}),
                eval(by_pandas, {"x": pd.Series(X)}),
            ) == pytest.approx((value,) * 2)
        table = page["Intervals"]
        table.title(*LEVEL)
        table.header("What it holds", "From", "To", "Standard error", "Method")
        table.row("The mean", *mean_interval(X), stats.sem(X), "Student's t")
        table.row("The variance", *np.square(sd_interval(X)), variance * np.sqrt(2 / (N - 1)), "χ²")
        table.row("The sd", *sd_interval(X), S * np.sqrt(1 - c4**2), "χ²")
        for what, (factor, method) in factors.items():
            table.row(what, MEAN - factor * S, MEAN + factor * S, "", method)
        share = 100 * stats.norm.sf(45, MEAN, S)
        table.row(("% above", 45), ..., ..., "", ("expected", share, (X > 45).sum(), "seen"))
        exact = [
            stats.nct.sf(
                np.sqrt(N) * (45 - MEAN) / S, N - 1, np.sqrt(N) * stats.norm.isf(table.take(6, end) / 100)
            )
            for end in (1, 2)
        ]
        assert exact == pytest.approx([0.95, 0.05], abs=0.015)
        table = page["How the file was read"]
        table.header("")
        table.row(("test.csv", N + 1, "rows"))
        table.row(("Excluded by you", N + 2))


def test_columns():
    pair, mean, ml = [2, 0], KEPT.mean(axis=0), np.cov(KEPT.T, bias=True)
    in_view = ml[np.ix_(pair, pair)]
    with checked(CLEAN.but(view="data-columns", across=3, up=1, share=0.8)) as page:
        page.number("Rows fitted", N, (0, "left out"))
        page.number("Correlation", np.corrcoef(KEPT.T)[2, 0], "depth with mass")
        page.number("ML covariance", ml[2, 0], ("corrected", ml[2, 0] * N / (N - 1)))
        page.number(
            "Maximum log-likelihood", stats.multivariate_normal(mean, ml).logpdf(KEPT).sum(), (3, "of", 3)
        )
        plot = page["Two columns, with the fitted ellipses"]
        plot.dots("Rows", *KEPT[:, pair].T)
        plot.ellipse("ML 80%", mean[pair], in_view, 0.8)
        plot.ellipse("Corrected 80%", mean[pair], in_view * N / (N - 1), 0.8)
        plot.dots("Excluded", *ROWS[-1, pair])
        page["Correlations"].heat("Correlations", np.corrcoef(KEPT.T), 1)
        table = page["The joint fit"]
        table.header("Column", "Mean", "90% interval", "ML sd")
        for place, (name, x) in enumerate(zip(COLUMNS, KEPT.T, strict=True)):
            table.row((place + 1, name), x.mean(), ..., x.std())
            assert_reads(table.take(place, 2), spanning(*mean_interval(x)), digits=2)
        words = page["What to know"]
        assert "consistent with a joint Gaussian" in words.take() and not words.content.notes


def test_groups():
    codes = np.arange(N + 1, dtype=np.int32) % 2
    data = table_of((Labels("side", codes, ("left", "right")),), mass=ROWS[:, 0])
    parts, rungs = {"left": X[::2], "right": X[1::2]}, np.arange(2)
    with checked(CLEAN.but(view="data-groups", data=data, columns=["mass"], group="side")) as page:
        page.number("Groups by side", 2, "mass")
        table = page["Each group's own fit"]
        table.header("side", "N", "Mean", "90% interval", "ML sd", "Corrected sd", "90% interval")
        for name, x in parts.items():
            page.number(f"Mean of {name}", x.mean(), ("corrected sd", x.std(ddof=1), len(x)))
            table.row(
                name,
                len(x),
                x.mean(),
                spanning(*mean_interval(x)),
                x.std(),
                x.std(ddof=1),
                spanning(*sd_interval(x)),
            )
        for title, interval in (("Means", mean_interval), ("Standard deviations", sd_interval)):
            low, high = np.transpose([interval(x) for x in parts.values()])
            page[title].sticks("90% interval", (low, rungs), (high, rungs))
        page["Means"].dots("Mean", [x.mean() for x in parts.values()], rungs)
        for name, ddof in (("Corrected", 1), ("ML", 0)):
            page["Standard deviations"].dots(name, [x.std(ddof=ddof) for x in parts.values()], rungs)
        page["What to know"].says("Nothing speaks against")


def named(scenario, panel):
    return {mark.name: mark for mark in shown(scenario)[1][panel].marks}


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
