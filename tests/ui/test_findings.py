"""Questions, findings and their remedies, in the real window."""

import numpy as np
import pytest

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
    remedy(app, "Order means nothing")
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
