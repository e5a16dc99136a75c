import threading
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QComboBox, QWidget

from gausslab.tables.reading import reader
from gausslab.tables.table import ReadOptions
from gausslab.ui.importing.importer import Importer
from gausslab.ui.importing.job import still_reading
from gausslab.ui.theme import apply_look
from tests.tables.reading import numbers
from tests.tables.test_formats import npy, xlsx
from tests.ui.driver import rest

pytestmark = pytest.mark.qt_log_ignore("This plugin does not support", extend=True)  # the offscreen one

STATES = b"Survey\nstate,<b>x</b>\nnorth,1.5\nsouth,2.5\neast,4\nCountry,8\n"


@pytest.fixture
def importer(qtbot):
    window = QWidget()
    qtbot.addWidget(window)
    importer = Importer(window)
    yield importer
    importer.cancel()
    qtbot.waitUntil(lambda: not still_reading())


@pytest.fixture
def heard(importer):
    heard = SimpleNamespace(loaded=[], failed=[], progressed=[], busy_changed=[])
    for name, values in vars(heard).items():
        getattr(importer, name).connect(values.append)
    return heard


@pytest.fixture
def settle(qtbot, importer):
    """Waits for the reading to end, and gives the dialog."""

    def wait():
        qtbot.waitUntil(lambda: not importer.busy)
        return importer.dialog

    return wait


@pytest.fixture
def gate(monkeypatch):
    """Holds every reading half way until it is set."""
    gate, real = threading.Event(), reader.read_table

    def held(source, options, progress):
        while not gate.wait(0.001):
            progress(0.5)
        return real(source, options, progress=progress)

    monkeypatch.setattr(reader, "read_table", held)
    return gate


def click(qtbot, button):
    assert button.isVisible() and button.isEnabled()
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def cells(view, column):
    return [view.model().index(row, column).data() for row in range(view.model().rowCount())]


def test_a_clear_file_loads_without_a_dialog(importer, heard, settle):
    importer.open(b"x\n1\n2\n")
    assert settle() is None
    assert [numbers(table) for table in heard.loaded] == [{"x": [1, 2]}]
    assert (heard.busy_changed, heard.failed) == ([True, False], [])


@pytest.mark.parametrize("preview", [False, True])
def test_a_missing_file_fails_with_the_cause(importer, heard, settle, tmp_path, preview):
    importer.open(tmp_path / "gone.csv", preview=preview)
    assert settle() is None
    assert (heard.loaded, heard.failed) == ([], ["Cannot read gone.csv: no such file or directory."])


def test_cancel_stops_the_thread_and_reports_nothing(qtbot, importer, heard, gate):
    importer.open(STATES)
    qtbot.waitUntil(lambda: 0.5 in heard.progressed)
    importer.cancel()
    assert not importer.busy
    qtbot.waitUntil(lambda: not still_reading())  # though the gate stays shut
    assert (heard.loaded, heard.failed, heard.busy_changed) == ([], [], [True, False])


def test_a_second_file_replaces_the_first(importer, heard, settle, gate):
    importer.open(b"first\n1\n")
    importer.open(b"second\n2\n")
    gate.set()
    settle()
    assert [numbers(table) for table in heard.loaded] == [{"second": [2]}]


@pytest.mark.parametrize(("answer", "expected"), [(0, [1250, 2500]), (1, [1.25, 2.5])])
def test_an_ambiguous_file_asks(qtbot, importer, heard, settle, answer, expected):
    importer.open(b"x\n1,250\n2,500\n")
    dialog = settle()
    assert dialog.message.text() == '"1,250" in line 2 could be 1250 or 1.25.'
    assert not dialog.import_button.isEnabled()
    click(qtbot, dialog.answers[answer])
    click(qtbot, settle().import_button)
    assert [numbers(table) for table in heard.loaded] == [{"x": expected}]
    assert importer.dialog is None


def test_choosing_an_encoding(qtbot, importer, settle):
    importer.open("Группа;Вес\nа;1,5\nб;2,5\n".encode("cp1251"))
    qtbot.keyClicks(settle().form.fields["encoding"], "Cyr")
    assert cells(settle().source_view, 0)[0] == "Группа;Вес"
    assert numbers(settle().table) == {"Вес": [1.5, 2.5]}


def test_ending_the_table_at_a_clicked_line(qtbot, importer, heard, settle):
    importer.open(STATES, preview=True)
    dialog = settle()
    assert dialog.omissions.toPlainText() == "1 line left out, above the table: line 1"
    assert cells(dialog.read_view, 1) == ["1.5", "2.5", "4", "8"]
    view = dialog.source_view
    spot = view.visualRect(view.model().index(4, 0)).center()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    click(qtbot, dialog.markers["last_row"])
    assert "after the last row: line 6" in settle().omissions.toPlainText()
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    assert [numbers(table) for table in heard.loaded] == [{"<b>x</b>": [1.5, 2.5, 4]}]


def test_one_step_down_trims_one_row_and_reset_restores_it(qtbot, importer, settle):
    importer.open(STATES, preview=True)
    field = settle().form.fields["last_row"]
    assert field.text() == "Automatic: 6"
    qtbot.keyClick(field, Qt.Key.Key_Down)
    assert settle().table.lines.tolist() == [3, 4, 5]
    click(qtbot, settle().reset_button)
    assert settle().table.lines.tolist() == [3, 4, 5, 6]


def test_typing_a_wrong_line_keeps_the_dialog_open(qtbot, importer, heard, settle):
    importer.open(STATES, preview=True)
    dialog = settle()
    field = dialog.form.fields["first_row"]
    field.selectAll()
    qtbot.keyClicks(field, "99")
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert "No table of numbers" in settle().message.text()
    assert not dialog.import_button.isEnabled()
    qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    assert (importer.dialog, heard.loaded, heard.failed) == (None, [], [])


def test_another_sheet_forgets_the_line_numbers(qtbot, importer, settle):
    book = xlsx({"First": [["x"], [1], [2], [3]], "Second": [["y"], [4], [5], [6]]})
    importer.open(book, preview=True, options=ReadOptions(last_row=3))
    assert numbers(settle().table) == {"x": [1, 2]}
    assert not settle().form.fields["separator"].isVisible()
    qtbot.keyClicks(settle().form.fields["sheet"], "S")
    assert numbers(settle().table) == {"y": [4, 5, 6]}
    assert cells(settle().source_view, 0) == ["y", "4", "5", "6"]


def test_a_long_table_shows_both_ends(importer, settle):
    importer.open(npy(range(50_000)), preview=True)
    shown = cells(settle().read_view, 0)
    assert (shown[0], shown[len(shown) // 2], shown[-1]) == ("0", "…", "49999")


def test_the_dialog_fits_a_small_screen_whatever_the_names(importer, settle, tmp_path):
    path = tmp_path / ("long" * 50 + ".xlsx")
    path.write_bytes(xlsx({"W" * 31: [["name" * 200], [1], [2], [3]]}))
    importer.open(path, preview=True)
    size = settle().size().expandedTo(settle().minimumSizeHint())
    assert size.width() <= 1280 and size.height() <= 660


@pytest.mark.parametrize("source", [STATES, b"x\n1,250\n2,500\n"], ids=["clear", "ambiguous"])
def test_the_buttons_are_on_a_netbooks_screen_however_many_options_there_are(
    importer, settle, monkeypatch, source
):
    apply_look(dark=False)
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(1024, 600))
    importer.open(source, preview=True)
    dialog = settle()
    for _ in range(4):
        dialog.form.layout().addRow("Another", QComboBox())
    rest()
    assert dialog.width() <= 1024 and dialog.height() <= 560  # with room for a title bar
    assert dialog.import_button.visibleRegion().boundingRect() == dialog.import_button.rect()


def test_the_preview_reaches_variables_in_rows_and_takes_a_missing_value_code(qtbot, importer, settle):
    importer.open(b"sample,a,b,c,d\nlength,20.1,20.3,19.9,20\nmass,5.1,0,5.2,5\n")
    dialog = settle()
    assert "could be a variable or an observation" in dialog.message.text()
    click(qtbot, dialog.answers[0])
    assert settle().form.fields["transpose"].currentText() == "Rows"
    qtbot.keyClicks(dialog.form.fields["missing_code"], "0")
    assert numbers(settle().table) == {"length": [20.1, 20.3, 19.9, 20], "mass": [5.1, None, 5.2, 5]}


def test_the_preview_shows_what_each_cell_says(importer, settle):
    importer.open("x\n0.7\n<0.5\n>2\n1-1.5\nND\n0.9 ± 0.1\n".encode(), preview=True)
    assert cells(settle().read_view, 0) == ["0.7", "< 0.5", "> 2", "1 to 1.5", "not detected", "0.9 ± 0.1"]
