"""The sheet, worked by keys and clicks, against numpy and scipy."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy import optimize, stats

import gausslab
from gausslab.ui import prompts
from gausslab.ui.theme import look
from tests.ui.driver import LEFT, pixels, rest

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
READINGS = [9.81, 9.79, 9.83, 9.8, 9.78, 9.84, 9.82, 9.76, 9.85, 9.77, 9.81, 9.8]
MASS, LENGTH = np.array([5.5, 3.25, 80, 4.5, 6, 2.75]), np.array([11, 14, 12, 17, 13, 19.5])
FILE = "site,mass,length\n" + "".join(
    f"{s},{m},{x}\n" for s, m, x in zip("ABABAB", MASS, LENGTH, strict=True)
)


class Hand:
    """Keys go to whatever has the focus, as they do on a desk."""

    def __init__(self, app, monkeypatch):
        self.app, self._monkeypatch = app, monkeypatch

    @property
    def sheet(self):
        return self.app.panel(0).sheet

    @property
    def fit(self):
        self.app.settle()
        frame = self.app.session.shown
        return frame[self.app.session.page.experiments[0]].fit

    def press(self, key, *held):
        QTest.keyClick(QApplication.focusWidget(), key, *held)

    def type(self, *texts, end=Key.Key_Return):
        for text in texts:
            for letter in text:
                self.press(letter)
            self.press(end)

    def at(self, row, column):
        return self.sheet.table.visualRect(self.sheet.model.index(row, column)).center()

    def click(self, row, column):
        self.sheet.table.setFocus()
        QTest.mouseClick(self.sheet.table.viewport(), LEFT, pos=self.at(row, column))

    def pick(self, text, answer=None):
        self._monkeypatch.setattr(prompts, "text", lambda *_: answer)
        menu = QApplication.activePopupWidget()
        (action,) = [each for each in menu.actions() if each.text().replace("&", "").startswith(text)]
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.app.window.activateWindow()
        self.app.settle()

    def on_cell(self, row, column, text, answer=None):
        self.click(row, column)
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, self.at(row, column), QPoint(300, 300))
        QApplication.sendEvent(self.sheet.table.viewport(), event)
        self.pick(text, answer)

    def on_heading(self, column, text, answer=None):
        header = self.sheet.table.horizontalHeader()
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(column) + 20, 10))
        self.pick(text, answer)

    def column(self, index):
        model = self.sheet.model
        return [model.index(row, index).data() for row in range(len(model.listing))]

    def lines(self):
        model = self.sheet.model
        return [model.headerData(row, Qt.Orientation.Vertical) for row in range(model.rowCount())]

    def where(self, text):
        self.sheet.where.setFocus()
        self.type(text)


@pytest.fixture
def hand(app, monkeypatch):
    return Hand(app, monkeypatch)


@pytest.fixture
def empty(app, hand):
    app.menu("New sheet")
    app.settle()
    return hand


@pytest.fixture
def rods(app, hand, tmp_path):
    path = tmp_path / "rods.csv"
    path.write_text(FILE)
    app.open(path)
    app.show("data-sheet")
    yield hand
    assert path.read_text() == FILE


def assert_fits(fit, values):
    assert (fit.n, fit.mean, fit.variance_ml) == pytest.approx((len(values), np.mean(values), np.var(values)))


def test_the_fit_follows_each_of_twelve_typed_readings_and_each_undo(app, empty):
    for count, reading in enumerate(READINGS, 1):
        empty.type(str(reading).replace(".", ",") if count % 2 else str(reading))
        assert_fits(empty.fit, READINGS[:count])
    assert float(app.numbers["Mean"]) == pytest.approx(np.mean(READINGS), abs=1e-6)
    assert empty.lines() == [*map(str, range(1, 13)), "+"]
    app.menu("Undo")
    assert_fits(empty.fit, READINGS[:11])
    empty.type("10")
    assert_fits(empty.fit, [*READINGS[:11], 10])
    empty.on_cell(1, 0, "Delete this typed row")
    assert_fits(empty.fit, [READINGS[0], *READINGS[2:11], 10])


def test_a_typed_bound_is_fitted_as_one(empty):
    empty.type("0.9", "1.4", "<0.5", "0.7", "2")
    best = optimize.minimize(
        lambda p: -stats.norm.logpdf([0.9, 1.4, 0.7, 2], *p).sum() - stats.norm.logcdf(0.5, *p),
        [1, 0.6],
        method="Nelder-Mead",
        tol=1e-10,
    )
    assert (empty.fit.mean, empty.fit.sd_ml) == pytest.approx(best.x, rel=1e-6)


def test_a_bad_entry_stays_open_and_an_ambiguous_one_is_queried(app, empty):
    empty.type("12", "l3")
    assert "“l3” is not a number" in empty.sheet.problem.text()
    assert (empty.sheet.table.editor.text(), empty.column(0)) == ("l3", ["12"])
    empty.press(Key.Key_Escape)
    for answer in ("1234", "1.234"):
        empty.type("1,234")
        rest()
        app.click(answer)
    empty.type("2,345")
    assert_fits(empty.fit, [12, 1234, 1.234, 2.345])


def test_typed_columns_get_a_name_a_unit_and_a_role(app, empty):
    empty.on_heading(0, "Rename", "<b>g</b>")
    empty.on_heading(0, "Unit", "m/s²")
    app.click("Add column")
    empty.pick("Of numbers", "times")
    empty.click(0, 0)
    for value, count in (("1", "3"), ("2", "5"), ("4", "2")):
        empty.type(value, end=Key.Key_Tab)
        empty.type(count)
    empty.on_heading(1, "Use as counts")
    assert_fits(empty.fit, np.repeat([1, 2, 4], [3, 5, 2]))
    assert {"Values of <b>g</b>", "Mean (m/s²)"} <= app.numbers.keys()
    empty.on_heading(1, "Use as counts")
    empty.on_heading(1, "Use as uncertainties")
    combined = gausslab.run("column_report", app.scenario).combined
    assert combined.weighted_mean == pytest.approx(np.average([1, 2, 4], weights=1 / np.square([3, 5, 2])))
    empty.on_heading(1, "Delete this column")
    assert_fits(empty.fit, [1, 2, 4])


def test_typed_data_are_unsaved_work_and_survive_saving_and_python(app, empty, answers, tmp_path, capsys):
    assert not app.window.isWindowModified()
    empty.type(*map(str, READINGS))
    empty.on_cell(2, 0, "Exclude this row", "door slammed")
    kept = np.delete(READINGS, 2)
    assert not app.window.close() and "edits to the sheet" in answers.asked[0]
    app.menu("Copy as Python")
    exec(QApplication.clipboard().text(), {})
    assert f"Mean: {empty.fit.mean!r}\n" in capsys.readouterr().out
    answers.path = tmp_path / "typed.gausslab"
    app.menu("Save scenario")
    assert not app.window.isWindowModified()
    app.restart()
    app.open(answers.path)
    assert_fits(empty.fit, kept)
    assert empty.sheet.model.cell(2, 0).note == "Excluded: door slammed"


def test_a_sort_moves_no_row_of_the_fit_and_an_edit_lands_on_the_row_shown(app, rods):
    before = app.scenario
    rods.on_heading(1, "Sort, falling")
    assert rods.lines() == [*map(str, np.argsort(-MASS) + 2), "+"] and app.scenario == before
    rods.click(0, 1)
    rods.type("8")
    corrected = np.where(MASS == 80, 8, MASS)
    assert_fits(rods.fit, corrected)
    np.testing.assert_array_equal(app.mark(2, "Value").y, corrected)
    assert rods.sheet.model.cell(0, 1).note == "Edited. The file has 80."
    assert rods.sheet.model.index(0, 1).data(Qt.ItemDataRole.BackgroundRole) is not None
    app.show("data-estimates")
    assert app.panel(4).content.rows == [("Edited", "4", "mass", "80", "8", "")]
    app.show("likelihood")
    assert_fits(gausslab.run("sample", app.scenario).fit, corrected)
    app.show("data-sheet")
    rods.on_cell(0, 1, "Back to the file")
    assert not app.window.isWindowModified() and not app.session.document.unsaved()


def test_a_cell_or_a_row_is_excluded_and_restored(app, rods):
    rods.on_cell(2, 1, "Exclude this cell", "slipped")
    assert_fits(rods.fit, np.delete(MASS, 2))
    assert (app.window.board.cards[0].number.detail, rods.column(1)[2]) == ("0 missing · 1 excluded", "80")
    assert app.mark(1, "Excluded").x.tolist() == [80]
    rods.on_cell(0, 1, "Exclude this row", "warm-up")
    rods.on_heading(2, "Fit this column")
    assert_fits(rods.fit, LENGTH[1:])
    rods.on_cell(0, 1, "Restore this row")
    assert_fits(rods.fit, LENGTH)
    app.click("Restore excluded rows")
    assert not app.session.document.unsaved()


def test_conditions_choose_rows_and_a_bad_one_changes_nothing(app, rods):
    rods.where("site = B")
    rods.where("line>3")
    assert_fits(rods.fit, MASS[[3, 5]])
    for text, problem in (("mas<3", "no column 'mas'"), ("mass>99", "No row"), ("mass<x", "not a number")):
        rods.where(text)
        assert problem in rods.sheet.problem.text() and rods.sheet.where.text() == text
        rods.sheet.where.clear()
    app.take("site=B  ×")
    assert_fits(rods.fit, MASS[2:])


def ringed(plot, x, y):
    at = plot.position_of(x, y)
    around = pixels(plot)[at.y() - 10 : at.y() + 10, max(at.x() - 10, 0) : at.x() + 10]
    return np.abs(around - look.colour("candidate").getRgb()[:3]).sum(axis=2).min() < 90


def test_a_selected_row_is_ringed_in_the_plots_and_a_clicked_point_selects_its_row(app, rods):
    rods.on_heading(1, "Sort, rising")
    assert not ringed(app.plot(1), 80, 0)
    rods.click(5, 1)
    assert ringed(app.plot(1), 80, 0) and ringed(app.plot(2), 4, 80)
    QTest.mouseClick(app.plot(2).viewport(), LEFT, pos=app.plot(2).position_of(5, 4.5))
    QApplication.activePopupWidget().close()
    assert rods.lines()[rods.sheet.table.currentIndex().row()] == "5"
    app.show("data-columns")
    assert ringed(app.plot(0), 4.5, 17)


def test_cells_are_copied_pasted_and_emptied_in_place(app, rods):
    rods.click(1, 1)
    rods.press(Key.Key_C, CONTROL)
    assert QApplication.clipboard().text() == "3.25\n"
    QApplication.clipboard().setText("7,5\t20\r\n-1,250\t21\r\n")
    rods.click(5, 1)
    rods.press(Key.Key_V, CONTROL)
    rods.click(0, 1)
    rods.press(Key.Key_Delete)
    assert_fits(rods.fit, [*MASS[1:5], 7.5, -1.25])
    QApplication.clipboard().setText("1\nx\n")
    rods.press(Key.Key_V, CONTROL)
    assert "Nothing was pasted" in rods.sheet.problem.text() and rods.column(1)[0] == ""


def test_an_entry_below_a_growing_table_overwrites_none_of_its_new_rows(app, rods):
    rods.click(6, 1)
    app.session.set(data=replace(gausslab.read_table(f"{FILE}A,7,10\n".encode()), name="rods.csv"))
    rods.type("9")
    assert_fits(rods.fit, [*MASS, 7, 9])


def test_it_lists_a_simulated_sample(app, hand):
    app.show("data-sheet", n=7, seed=4)
    values = list(map(float, hand.column(0)))
    assert_fits(gausslab.run("sample", app.scenario).fit, values)
    before = app.scenario
    hand.click(0, 0)
    hand.type("5")
    assert app.scenario == before
