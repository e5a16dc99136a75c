"""Questions, findings and their remedies, in the real window."""

from itertools import zip_longest

import numpy as np
import pytest
from PySide6.QtWidgets import QCheckBox
from scipy import stats

RANDOM = np.random.default_rng(6)


def opened(app, tmp_path, lines, view="data-fit"):
    (tmp_path / "x.csv").write_text("\n".join(map(str, lines)))
    app.open(tmp_path / "x.csv")
    app.show(view)


def remedy(app, text):
    app.take(text)
    app.settle()


def value(app, label):
    return float(app.numbers[label].replace("−", "-").replace(",", ""))


def told(app):
    return " ".join(list(app.window.board.panels.values())[-1].content.lines)


def test_a_clean_column_meets_none_of_it(app, tmp_path):
    opened(app, tmp_path, ["x", *RANDOM.normal(5, 1, 30).round(4)])
    shown = [name for name, control in app.window.stage.sidebar.controls.items() if control.isVisible()]
    assert len(shown) <= 7 and "model" not in shown
    assert told(app).startswith("The values are consistent with a Gaussian")


def test_a_table_that_may_hold_counts_is_asked_about(app, tmp_path):
    opened(app, tmp_path, ["size,count", "10,2", "11,9", "12,20", "13,11", "14,3"], "overview")
    assert "how often" in app.window.board.notice.text() and not app.numbers
    remedy(app, "A frequency table of size")
    assert value(app, "Mean of size") == pytest.approx(544 / 45)
    app.show("data-fit")
    app.choose("count", "None")
    app.settle()
    assert value(app, "Mean") == 12


def test_a_non_detect_asks_for_its_limit(app, tmp_path):
    opened(app, tmp_path, ["x", 3.1, "ND", 2.4, 4.0, "ND", 2.9, 3.6], "overview")
    assert "Detection limit" in app.window.board.notice.text()
    app.type("detection_limit", "2")
    app.settle()
    assert "2 below 2" in app.panel(0).legend.entries


def test_one_click_excludes_outliers_and_undo_brings_them_back(app):
    app.example("newcomb1882")
    app.show("data-fit")
    remedy(app, "Exclude them")
    assert (value(app, "Mean"), len(app.scenario.excluded)) == (27.75, 2)
    app.menu("Undo")
    assert not app.scenario.excluded


def test_one_click_fits_the_logarithms(app, tmp_path):
    x = RANDOM.lognormal(1, 0.9, 120).round(4)
    opened(app, tmp_path, ["x", *x])
    remedy(app, "Fit the logarithms")
    assert value(app, "Median") == pytest.approx(np.exp(np.log(x).mean()), rel=1e-5)
    assert app.control("model").chooser.currentText() == "Lognormal"
    assert "logarithms are consistent with a Gaussian" in told(app)


def test_one_click_sets_the_resolution(app, tmp_path):
    x = RANDOM.normal(5, 1.1, 300).round()
    opened(app, tmp_path, ["x", *x])
    remedy(app, "Set the resolution")
    assert value(app, "ML sd") ** 2 == pytest.approx(x.var() - 1 / 12, rel=0.01)


def test_dependence_and_blocks_lead_to_their_pages(app):
    app.example("michelson1879")
    app.show("data-fit")
    remedy(app, "See the order")
    assert app.scenario.view == "data-order" and value(app, "Worth as independent values") < 50
    app.unfold("How to fit")
    app.control("independent").findChild(QCheckBox).click()
    app.settle()
    assert "taken as independent" in told(app)
    assert value(app, "Worth as independent values") == 100
    app.menu("Undo")
    app.settle()
    remedy(app, "Compare the groups")
    assert (app.scenario.view, app.numbers["Groups by Expt"]) == ("data-groups", "5")


def test_limits_stay_with_their_column(app):
    app.example("penguins")
    app.show("data-fit")
    app.type("lower_limit", "35")
    app.choose("column", "body_mass_g")
    assert app.scenario.lower_limit is None
    app.type("upper_limit", "6000")
    app.choose("column", "bill_length_mm")
    assert (app.scenario.lower_limit, app.scenario.upper_limit) == (35, None)
    app.choose("column", "body_mass_g")
    assert (app.scenario.lower_limit, app.scenario.upper_limit) == (None, 6000)


def test_the_next_file_keeps_the_analysis(app, tmp_path):
    def batch(name, header="part,bore", upper=12.05):
        x = RANDOM.normal(12, 0.02, 15).round(3)
        rows = [header, f"USL,{upper}", "LSL,11.95", *(f"{part},{each}" for part, each in enumerate(x, 1))]
        (tmp_path / name).write_text("\n".join(rows))
        app.open(tmp_path / name)
        return x

    x = batch("monday.csv")
    app.show("data-decide")
    remedy(app, "Use the limits")
    assert value(app, "Pp") == pytest.approx(0.1 / 6 / x.std(ddof=1), abs=0.005)
    app.type("margin", "0.004")
    app.settle()
    assert value(app, "More values for ± 0.004") + 15 == pytest.approx(
        (2 * x.std(ddof=1) / 0.004) ** 2, rel=0.06
    )
    x = batch("tuesday.csv")
    assert value(app, "Pp") == pytest.approx(0.1 / 6 / x.std(ddof=1), abs=0.005)
    x = batch("wednesday.csv", upper=12.02)
    assert value(app, "Pp") == pytest.approx(0.07 / 6 / x.std(ddof=1), abs=0.005)
    app.type("upper_limit", "12.1")
    batch("thursday.csv", upper=12.03)
    assert app.scenario.upper_limit == 12.1 and "12.03, but other limits are in use" in told(app)
    batch("other.csv", "part,length")
    assert app.numbers["Pp"] == "–" and app.scenario.margin is None


def test_columns_of_unequal_length_are_compared(app, tmp_path):
    a, b = RANDOM.normal(5, 1, 9).round(2), RANDOM.normal(6, 1, 6).round(2)
    opened(
        app, tmp_path, ["old,new", *(f"{x},{y}" for x, y in zip_longest(a, b, fillvalue=""))], "data-groups"
    )
    assert "Columns are the groups" in app.window.board.notice.text()
    app.control("compare_columns").findChild(QCheckBox).click()
    app.settle()
    assert app.numbers["Do the means differ?"] == f"p = {stats.ttest_ind(a, b, equal_var=False).pvalue:#.2g}"
    assert app.control("columns") and not app.window.stage.sidebar.controls["group"].isVisible()


def test_lognormal_groups_are_given_in_the_datas_units(app, tmp_path):
    x = RANDOM.lognormal([[0], [1]], 0.8, (2, 20)).round(3)
    opened(app, tmp_path, ["site,lead", *(f"{s},{v}" for s, row in zip("AB", x, strict=True) for v in row)])
    app.show("data-groups", model="lognormal", upper_limit=4)
    grid = app.panel(2).content
    for row, logs in zip(grid.rows, np.log(x), strict=True):
        cells = dict(zip(grid.header, row, strict=True))
        assert (cells["Median"], cells["Mean"]) == pytest.approx(
            np.exp(logs.mean() + np.r_[0, logs.var() / 2])
        )
        share = stats.norm.sf(np.log(4), logs.mean(), logs.std(ddof=1))
        assert float(cells["Outside the limits"].partition("%")[0]) == pytest.approx(100 * share, rel=0.05)
