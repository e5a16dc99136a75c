"""No command loses work unasked, or changes a file that the user did not mean."""

import os
import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import gausslab
from gausslab.scenario.clocks import Clock
from gausslab.tables.reading import reader
from gausslab.ui import prompts
from gausslab.ui.importing.job import still_reading
from tests.exclusions import toggled
from tests.ui.driver import LEFT, Driver, until

CELLS = "x,y\n1,2\n2,5\n4,3\n7,1\n11,6\n"


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data.csv").write_text(CELLS)
    return tmp_path / "data.csv"


@pytest.fixture
def kept(tmp_path):
    gausslab.save_scenario(gausslab.Scenario(points=(7, 8)), tmp_path / "kept.gausslab")
    return tmp_path / "kept.gausslab"


@pytest.fixture
def second(app, tmp_path):
    driver = Driver(tmp_path)
    yield driver
    driver.close()


def reread(app, **options):
    """Gives the options that the preview opened with."""
    importer = app.window.documents.importer
    app.menu("Change how the data are read")
    until(lambda: importer.dialog and not importer.busy)
    shown = importer.dialog.form.options()
    for name, value in options.items():
        importer.dialog.form.fields[name].set_option(value)
    app.wait()
    QTest.mouseClick(importer.dialog.import_button, LEFT)
    app.finish()
    return shown


def test_saving_after_undoing_an_open_leaves_the_opened_file_alone(app, answers, kept):
    app.open(kept)
    app.menu("Undo")
    app.menu("Save scenario")
    assert gausslab.load_scenario(kept).points == (7, 8)
    assert "kept" not in app.window.windowTitle()
    app.menu("Redo")
    app.type("mean", "5")
    app.menu("Save scenario")
    assert gausslab.load_scenario(kept).mean == 5


def test_saving_asks_if_another_window_has_changed_the_file(app, second, answers, kept, tmp_path):
    for window, mean in ((app, 1), (second, 2)):
        window.open(kept)
        window.show(mean=mean)
    second.menu("Save scenario")
    app.menu("Save scenario")
    assert gausslab.load_scenario(kept).mean == 2
    answers.changed = "replace"
    app.menu("Save scenario")
    app.menu("Save scenario")
    answers.changed, answers.path = "save as", tmp_path / "mine.gausslab"
    second.menu("Save scenario")
    assert [gausslab.load_scenario(path).mean for path in (kept, answers.path)] == [1, 2]
    assert answers.asked == ("kept.gausslab",) * 3


def test_opening_the_file_that_the_answer_saves_to_shows_what_was_saved(app, answers, kept):
    app.open(kept)
    app.show(points=[7, 9])
    answers.unsaved = "save"
    app.open(kept)
    assert app.scenario.points == (7, 9)


@pytest.mark.parametrize("when", ["now", "earlier", "in another window", "before a restart", "by a link"])
def test_no_export_replaces_a_file_that_was_read_as_data(app, second, answers, data, when):
    (second if when == "in another window" else app).open(data)
    answers.path = data
    if when == "earlier":
        app.example("penguins")
    elif when == "before a restart":
        app.restart()
    elif when == "by a link":
        if os.name != "posix":
            pytest.skip("making a link takes a privilege on Windows")
        answers.path = data.with_name("link.csv")
        answers.path.symlink_to(data)
    app.window.attempt(lambda: app.window.exporter.numbers(app.panel(0)))
    assert data.read_text() == CELLS
    assert "opened as data" in app.banner


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf", ".html", ".gausslab"])
def test_a_file_is_replaced_only_by_one_of_its_kind(app, answers, tmp_path, suffix):
    command = {".html": "Export report", ".gausslab": "Save scenario as"}.get(suffix, "Export view as figure")
    answers.path = tmp_path / f"out{suffix}"
    for _ in range(2):
        app.menu(command)
    assert not app.banner
    answers.path.write_text(CELLS)
    app.menu(command)
    assert answers.path.read_text() == CELLS
    assert "stays as it is" in app.banner


def test_closing_asks_about_points_from_before_a_new_sample_and_an_undone_edit(app, answers, tmp_path):
    app.show(points=[1, 2])
    app.click("New sample")
    app.show(points=[3, 4])
    app.menu("Undo")
    assert not app.window.close()
    answers.unsaved, answers.path = "save", tmp_path / "earlier.gausslab"
    assert app.window.close()
    assert gausslab.load_scenario(answers.path).points == (1, 2)


def test_a_discard_does_not_count_if_the_closing_is_then_cancelled(app, answers, monkeypatch):
    app.show(points=[1, 2])
    app.click("New sample")
    app.show(points=[3, 4])
    replies = iter(["discard", "cancel", "discard", "discard"])
    monkeypatch.setattr(prompts, "about_unsaved", lambda *_: next(replies))
    assert not app.window.close()
    assert app.window.close()
    assert not list(replies)


@pytest.mark.parametrize(
    ("ask", "entered", "escaped"),
    [
        (lambda: prompts.about_unsaved(None, "your data", 2), "save", "cancel"),
        (lambda: prompts.about_changed_file(None, "a.gausslab"), "save as", "cancel"),
        (lambda: prompts.may_replace(None, "a.gausslab"), False, False),
        (lambda: prompts.may_delete(None, "pasted data"), False, False),
    ],
)
def test_neither_enter_nor_escape_destroys_anything(qtbot, ask, entered, escaped):
    for key, expected in ((Qt.Key.Key_Return, entered), (Qt.Key.Key_Escape, escaped)):
        QTimer.singleShot(0, lambda key=key: QTest.keyClick(QApplication.activeModalWidget(), key))
        assert ask() == expected


@pytest.mark.parametrize("source", ["file", "clipboard"])
def test_reading_again_keeps_overrides_limits_and_exclusions(app, answers, data, source):
    app.open(data) if source == "file" else app.paste(CELLS)
    reread(app, last_row=5)
    app.show("data-estimates", columns=["y"], lower_limit=0, upper_limit=9)
    app.session.edit(lambda scenario: toggled(scenario, 2))
    shown = reread(app, header=1, first_row=3)
    assert (shown.last_row, shown.first_row) == (5, None)
    assert app.scenario.data.lines.tolist() == [3, 4, 5]
    assert (app.scenario.lower_limit, app.scenario.upper_limit, app.scenario.excluded) == (0, 9, (1,))
    assert not answers.asked


def test_reading_a_changed_file_again_asks_about_its_exclusions(app, answers, data):
    app.open(data)
    app.session.edit(lambda scenario: toggled(scenario, 2))
    data.write_text(CELLS.replace("1,2\n", ""))
    reread(app)
    assert (answers.asked, len(app.scenario.data.lines)) == (("your excluded rows",), 5)


def test_limits_come_back_with_their_data(app, data):
    app.open(data)
    app.show("data-estimates", upper_limit=9)
    app.choose("source", "Simulated")
    app.choose("source", "data.csv")
    assert app.scenario.upper_limit == 9


def type_slowly(app, name, text):
    control = app.control(name)
    control.field.setFocus()
    control.field.selectAll()
    for letter in text:
        QTest.keyClicks(control.field, letter)
        until(lambda: not control._timer.isActive())
    return control.field


@pytest.mark.parametrize("text", ["1e60", "125"])
def test_escape_brings_back_the_value_from_before_the_typing(app, text):
    app.type("mean", "7")
    field = type_slowly(app, "mean", text)
    assert (app.scenario.mean, field.text()) == (125 if text == "125" else 7, text)
    QTest.keyClick(field, Qt.Key.Key_Escape)
    assert (app.scenario.mean, field.text()) == (7, "7")
    app.menu("Undo")
    assert app.scenario.mean == 3


def test_a_slowly_typed_number_is_one_undo_step(app):
    type_slowly(app, "mean", "125")
    app.menu("Undo")
    assert (app.scenario.mean, app.control("mean").field.text()) == (3, "3")


def test_down_reaches_every_source(app):
    chooser, names = app.control("source").chooser, []
    for _ in range(4):
        QTest.keyClick(chooser, Qt.Key.Key_Down)
        app.wait()
        names.append(app.scenario.data.name)
    assert names == [chooser.itemText(index) for index in range(1, 5)]
    assert len(set(names)) == 4


@pytest.mark.parametrize("view", ["likelihood", "overview", "multivariate-sample"])
def test_a_large_sample_paused_part_way_reopens_where_it_was(app, answers, tmp_path, view):
    def drawn():
        return app.session.frame.status(Clock.SAMPLE).done

    app.session.set(view=view, n=10**9)
    app.wait()
    until(drawn)
    app.menu("Run or pause")
    app.settle()
    answers.path, before = tmp_path / "paused.gausslab", (drawn(), app.numbers)
    assert before[0] < 10**9
    for _ in range(2):  # what was reopened saves the same again
        app.menu("Save scenario")
        app.restart()
        app.window.open(answers.path)
        app.settle()
        assert (drawn(), app.numbers) == before
        assert not app.session.frame.playing


def test_closing_does_not_wait_for_a_reading_that_cannot_be_cancelled(app, monkeypatch, data):
    gate = threading.Event()
    monkeypatch.setattr(reader, "read_table", lambda *_, **__: gate.wait(20))
    app.window.open(data)
    assert app.window.close()
    assert still_reading()
    gate.set()
    until(lambda: not still_reading())
