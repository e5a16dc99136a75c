"""Bounds, counts, uncertainties and gaps, from the file to the JSON.

References are R's survival, metafor and lavaan.
"""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, stats

import gausslab

RANDOM = np.random.default_rng(5)
X = RANDOM.normal(2, 1, 40).round(3)
EXACT, HIDDEN = X[X >= 1.5], int((X < 1.5).sum())


def fit(terminal, text, flags=""):
    Path("x.csv").write_text(text, "utf-8")
    return terminal.json(f"fit x.csv {flags}")


def by_scipy(**data):
    polished = lambda *given, disp=0, **named: optimize.fmin(*given, **named, xtol=1e-10, ftol=1e-12, disp=0)  # noqa: E731
    return stats.norm.fit(stats.CensoredData(**data), optimizer=polished)


def kinds(column):
    return [finding["kind"] for finding in column["findings"]]


@pytest.mark.parametrize(
    ("line", "n", "expected"),
    [
        ("non-detects.csv", 12, (0.5108471040, 0.5417122267, -9.0423211138)),
        ("salinity.csv", 108, (31.57571831, 12.40066049, -141.23981624)),
        ("bins.csv", 100, (858.5012297, 78.7093472)),
        ("chests.csv --count count --resolution 1", 5738, (39.83182807, 2.02901440, -12259.265652)),
    ],
)
def test_reference_fits_of_bounds(terminal, outside_data, line, n, expected):
    (column,) = terminal.json(f"fit {outside_data}/incomplete/{line}")["columns"]
    assert_allclose(
        [column[key] for key in ("mean", "sd_ml", "log_likelihood")][: len(expected)], expected, 1e-8
    )
    assert (column["n"], column["variance_unbiased"], column["sd_corrected"]) == (n, None, None)


def test_reference_fits_of_counts_uncertainties_and_gaps(terminal, outside_data):
    folder = outside_data / "incomplete"
    assert "--count" in terminal.refusal(f"fit {folder}/chests.csv")
    for flags in ("--count count", "--column chest"):
        (chest,) = terminal.json(f"fit {folder}/chests.csv {flags}")["columns"]
        assert_allclose(
            [chest["n"], chest["mean"], chest["variance_unbiased"]], [5738, 39.83182293, 4.20092542]
        )
    combined = terminal.json(f"fit {folder}/uncertain.csv")["columns"][0]["combined"]
    keys = (
        "weighted_mean",
        "weighted_standard_error",
        "chi_square",
        "excess_variance_ml",
        "excess_variance_reml",
        "mean",
    )
    expected = [10.17416268, 0.04150286783, 14.16799575, 0.03931008, 0.07756029, 10.21527909]
    assert_allclose([combined[key] for key in keys], expected, 1e-6)
    columns = "--column Ozone --column Solar.R --column Wind --column Temp"
    joint = terminal.json(f"fit {outside_data}/messy/r_writecsv_airquality.csv {columns}")["joint"]
    assert_allclose(joint["mean"], [41.871, 184.847, 9.958, 77.882], atol=5e-4)
    assert_allclose(joint["covariance_ml"][0], [1044.019, 942.530, -64.636, 209.564], atol=1e-3)
    assert (joint["n"], joint["log_likelihood"]) == (153, pytest.approx(-2326.697383, abs=1e-6))


@pytest.mark.parametrize(
    ("header", "hidden", "exact", "flags"),
    [
        ("x", "<1.5", "{}", ""),
        ("x", "1.5 U", "{}", ""),
        ("x", "ND", "{}", "--detection-limit 1.5"),
        ("x,mark", "1.5,<", "{},", "--qualifier mark"),
        ("x,top", ",1.5", "{0},{0}", "--upper-end top"),
    ],
)
def test_every_way_to_write_a_bound_gives_scipys_fit(terminal, header, hidden, exact, flags):
    text = "\n".join([header, *(hidden if x < 1.5 else exact.format(x) for x in X)])
    document = fit(terminal, text, flags)
    (column,) = document["columns"]
    assert_allclose([column["mean"], column["sd_ml"]], by_scipy(uncensored=EXACT, left=[1.5] * HIDDEN), 1e-6)
    assert (column["n"], column["censored"]) == (40, {"below": HIDDEN, "above": 0, "between": 0})
    assert "censored" in kinds(column) and column["textbook"] is None
    assert_allclose(
        [*document["joint"]["mean"], *document["joint"]["sd_ml"]], [column["mean"], column["sd_ml"]]
    )
    dropped = fit(terminal, text, f"{flags} --drop-bounds")["columns"][0]
    assert_allclose([dropped["n"], dropped["mean"]], [len(EXACT), EXACT.mean()])


def test_a_non_detect_without_a_limit_stops_and_names_the_flag(terminal):
    Path("x.csv").write_text("x\n1.2\nND\n0.7\n2.5\n")
    assert "--detection-limit" in terminal.refusal("fit x.csv")


def test_a_few_bounds_cost_a_column_no_feature(terminal):
    rows = (
        f"{'<0.3' if x < 0.3 else x},{x + RANDOM.normal():.3f},{'ab'[row % 2]}"
        for row, x in enumerate(X - 0.5)
    )
    document = fit(terminal, "\n".join(["x,y,kind", *rows]), "--group kind --upper-limit 3")
    column, joint = document["columns"][0], document["joint"]
    assert column["censored"]["below"] and "expected value" in joint["note"]
    assert np.isfinite(
        [*column["prediction_interval"], *column["tolerance_interval"], *column["outside"]["interval"]]
    ).all()
    assert column["outside"]["expected"] == pytest.approx(stats.norm.sf(3, column["mean"], column["sd_ml"]))
    assert column["outside"]["observed"] == (X - 0.5 > 3).sum()
    assert (joint["mean"][0], joint["covariance_ml"][0][0]) == pytest.approx(
        (column["mean"], column["variance_ml"])
    )
    assert (
        sum(group["columns"][0]["censored"]["below"] for group in document["groups"])
        == column["censored"]["below"]
    )


def test_without_a_maximum_no_number_is_given(terminal):
    (column,) = fit(terminal, "x\n" + "<1\n" * 5 + ">5\n" * 5)["columns"]
    assert (column["mean"], column["mean_interval"]) == (None, [None, None]) and "no maximum" in column[
        "note"
    ]
    assert "no maximum" in terminal.text("fit x.csv")


def test_a_table_of_counts_gives_what_the_expanded_column_gives(terminal):
    values, counts = np.arange(10, 19), [2, 9, 30, 61, 70, 0, 33, 8, 1]
    rows = (f"{value},{count}" for value, count in zip(values, counts, strict=True))
    counted = fit(terminal, "\n".join(["size,times", *rows]), "--count times --upper-limit 16.5")["columns"][
        0
    ]
    lines = map(str, values.repeat(counts))
    expanded = fit(terminal, "\n".join(["size", *lines]), "--independent --upper-limit 16.5")["columns"][0]
    for key in (
        "n",
        "mean",
        "variance_ml",
        "mean_interval",
        "variance_interval",
        "tolerance_interval",
        "shapiro",
    ):
        assert counted[key] == pytest.approx(expanded[key], rel=1e-9), key
    assert counted["outside"]["observed"] == expanded["outside"]["observed"] == 9


def test_the_lognormal_is_the_gaussian_of_the_logarithms(terminal):
    x = np.exp(X)
    document = fit(terminal, "\n".join(["x", *map(repr, x.tolist())]), "--model lognormal --upper-limit 40")
    (column,), (sd, _, median) = document["columns"], stats.lognorm.fit(x, floc=0)
    model, reach = column["model"], stats.t.ppf(0.975, 39) * X.std(ddof=1) * (41 / 40) ** 0.5
    assert_allclose([model["mean_log"], model["sd_log_ml"]], [np.log(median), sd])
    assert_allclose(model["log_likelihood"], stats.lognorm.logpdf(x, sd, scale=median).sum())
    assert_allclose(column["prediction_interval"], np.exp(X.mean() + np.array([-reach, reach])))
    assert_allclose(column["outside"]["expected"], stats.norm.sf(np.log(40), X.mean(), X.std(ddof=1)))
    assert (column["mean"], kinds(column)) == (pytest.approx(x.mean()), [])
    Path("x.csv").write_text("x\n1\n-2\n3\n")
    assert "above 0" in terminal.refusal("fit x.csv --model lognormal")


def test_an_outlier_is_named_by_its_line(terminal):
    cells = [*map(str, X[:20]), "", "31.5", *map(str, X[20:])]
    (finding,) = fit(terminal, "\n".join(["x,id", *(f"{cell},r{row}" for row, cell in enumerate(cells))]))[
        "columns"
    ][0]["findings"]
    assert (finding["kind"], finding["lines"]) == ("outliers", [23])


def test_a_constant_column_has_no_interval(terminal):
    assert fit(terminal, "x\n5\n5\n5\n")["columns"][0]["mean_interval"] == [None, None]


def test_python_fits_observations():
    low, high = np.where(X < 1.5, -np.inf, X).tolist(), np.maximum(X, 1.5).tolist()
    result = gausslab.fit(gausslab.Observations(low, high))
    assert_allclose([result.mean, result.sd_ml], by_scipy(uncensored=EXACT, left=[1.5] * HIDDEN), 1e-6)
    assert (
        result.censored.below == HIDDEN and result.intervals.mean[0] < result.mean < result.intervals.mean[1]
    )
    stated = gausslab.fit(gausslab.Observations([1, 2], [1, 2], uncertainty=[1, 2]))
    assert (stated.mean, stated.combined.weighted_mean) == pytest.approx((1.5, 1.2))
    with pytest.raises(gausslab.InputError, match="low end above"):
        gausslab.fit(gausslab.Observations([2, 1], [1, 1]))


RESULTS, STATED = np.array([1012, 1031, 998, 1045, 1005.0]), np.array([1.0, 1.6, 0.8, 3, 1.2])


@pytest.mark.parametrize(
    ("header", "standard"),
    [
        ("Result,Uncertainty", STATED),
        ("Result,u", STATED),
        ("Cd (mg/kg),u (mg/kg)", STATED),
        ("Moisture (%),Uncertainty (%)", STATED),
        ("Cd,Uncertainty (%)", STATED / 100 * RESULTS),
        ("Cd,Relative uncertainty", STATED * RESULTS),
        ("Cd,U (k=2)", STATED / 2),
        ("Cd,Uncertainty (k = 2.5)", STATED / 2.5),
        ("Cd,U95", STATED / 2),
        ("Cd,Uncertainty (95%)", STATED / 2),
        ("Cd,Expanded uncertainty (%)", STATED / 200 * RESULTS),
    ],
)
def test_an_uncertainty_is_of_the_kind_that_its_name_says(terminal, header, standard):
    rows = "".join(f"{x},{u}\n" for x, u in zip(RESULTS, STATED, strict=True))
    (column,) = fit(terminal, f"{header}\n{rows}")["columns"]
    mean = np.average(RESULTS, weights=standard**-2)
    chi_square = (((RESULTS - mean) / standard) ** 2).sum()
    assert column["combined"]["chi_square"] == pytest.approx(chi_square)
    assert ("discordant" in kinds(column)) == (stats.chi2.sf(chi_square, 4) < 0.05)


@pytest.mark.parametrize("header", ["I (mA),U (V)", "I,U", "y,u"])
def test_a_voltage_is_no_uncertainty(terminal, header):
    rows = "".join(f"{x},{u}\n" for x, u in zip(RESULTS, STATED, strict=True))
    assert len(fit(terminal, f"{header}\n{rows}")["columns"]) == 2


@pytest.mark.parametrize(
    ("name", "shares"),
    [
        ("Frequency (%)", [10, 25, 40, 20, 5]),
        ("Percent", [10, 25, 40, 20, 5]),
        ("Frequency", [0.1, 0.25, 0.4, 0.2, 0.05]),
        ("Retained (g)", [3.1, 7.75, 12.4, 6.2, 1.55]),
    ],
)
def test_shares_need_their_total(terminal, name, shares):
    def text(name, weights):
        classes = ["<60", "60-120", "120-250", "250-500", ">500"]
        return f"Size,{name}\n" + "".join(f"{c},{w}\n" for c, w in zip(classes, weights, strict=True))

    with pytest.raises(gausslab.InputError, match=r"gives shares.*--total"):
        gausslab.report(gausslab.read_table(text(name, shares).encode()))
    (shared,) = fit(terminal, text(name, shares), "--total 40")["columns"]
    (counted,) = fit(terminal, text("Count", [4, 10, 16, 8, 2]), "--total 999")["columns"]
    assert (shared["n"], shared["mean_interval"]) == (40, counted["mean_interval"])


def test_a_glitch_does_not_hide_a_drift(terminal):
    x = np.linspace(21.5, 21.8, 300) + np.random.default_rng(1).normal(0, 0.04, 300)
    x[140] = 85
    (column,) = fit(terminal, "\n".join(["temp", *map("{:.3f}".format, x)]))["columns"]
    assert kinds(column)[:2] == ["drift", "outliers"] and column["effective_n"] < 30
