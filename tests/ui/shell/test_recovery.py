"""Recovery copies, from the window. test_real_process.py kills a real one."""

import threading

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import gausslab
from gausslab.scenario import storage
from gausslab.ui import prompts
from tests.ui.driver import LEFT, Driver, until

CELLS = "x\n1\n2\n6\n"


@pytest.fixture
def copies(tmp_path):
    return lambda: sorted(tmp_path.glob("recovery/*/*.gausslab"))


@pytest.fixture
def crashed(app):
    """A new window, after one that ended with pasted data."""
    app.paste(CELLS)
    app.restart()
    return app


def answer_offer(app, answer, file=None):
    QTimer.singleShot(0, lambda: answer(QApplication.activeModalWidget()))
    app.window.start(file)
    app.finish()


def press(key):
    return lambda dialog: QTest.keyClick(dialog, key)


def test_nothing_is_written_without_unsaved_work(app, tmp_path):
    app.example("penguins")
    app.window.documents.recovery.flush()
    app.window.start(None)
    assert app.window.close()
    assert not (tmp_path / "recovery").exists()


@pytest.mark.parametrize("end", ["Save scenario", "Reset", "Undo", "Quit"])
def test_a_copy_comes_by_itself_and_goes_with_the_unsaved_work(app, answers, copies, tmp_path, end):
    app.show(points=[1, 2])
    until(copies)
    assert gausslab.load_scenario(copies()[0]).points == (1, 2)
    answers.path, answers.unsaved = tmp_path / "kept.gausslab", "discard"
    app.menu(end)
    until(lambda: not copies())
    app.window.stop()
    assert not list((tmp_path / "recovery").iterdir())


def test_each_window_has_its_own_which_are_not_offered_while_it_lives(app, tmp_path):
    other = Driver(tmp_path)
    for window, points in ((app, [1, 2]), (other, [3, 4])):
        window.show(points=points)
        window.click("New sample")
        window.window.documents.recovery.flush()
    recovery = app.window.documents.recovery
    assert not recovery.left_behind()
    other.close()
    assert [gausslab.load_scenario(copy.path).points for copy in recovery.left_behind()] == [(3, 4)]


def test_recovered_work_survives_undo_and_a_second_crash(crashed, answers, copies):
    for _ in range(2):
        answer_offer(crashed, press(Qt.Key.Key_Return))
        crashed.menu("Undo")
        assert crashed.numbers["Mean of x"] == "3"
        assert len(copies()) == 1
        assert crashed.window.isWindowModified() and not crashed.window.close()
        crashed.restart()


def test_declining_keeps_the_copy_and_opens_the_named_file(crashed, copies, tmp_path):
    gausslab.save_scenario(gausslab.Scenario(n=9), tmp_path / "named.gausslab")
    answer_offer(crashed, press(Qt.Key.Key_Escape), tmp_path / "named.gausslab")
    assert crashed.scenario.n == 9
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().close())
    crashed.menu("Recover unsaved work")
    assert crashed.window.close()
    assert len(copies()) == 1


@pytest.mark.parametrize("sure", [False, True])
def test_discarding_takes_a_second_answer(crashed, copies, monkeypatch, sure):
    monkeypatch.setattr(prompts, "may_delete", lambda *_: sure)
    answer_offer(crashed, lambda dialog: (QTest.mouseClick(dialog.discard, LEFT), dialog.reject()))
    assert len(copies()) == (0 if sure else 1)


def test_a_damaged_copy_is_reported_and_left(crashed, copies):
    copies()[0].write_bytes(b"PK")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
    crashed.window.start(None)
    assert "damaged" in crashed.banner
    assert len(copies()) == 1


def test_the_window_answers_while_a_copy_is_written(app, copies, monkeypatch):
    started, gate, save = threading.Event(), threading.Event(), storage.save
    monkeypatch.setattr(storage, "save", lambda *given: (started.set(), gate.wait(20), save(*given)))
    app.paste(CELLS)
    until(started.is_set)
    app.window.documents.recovery.update()
    app.show("data-fit", excluded=[0])
    assert not copies()
    gate.set()
    assert app.window.documents.recovery.flush()
    assert [gausslab.load_scenario(path).excluded for path in copies()] == [(0,)]


def test_a_folder_that_cannot_be_written_is_reported_once(app, tmp_path):
    (tmp_path / "recovery").write_text("in the way")
    told = []
    app.session.told.connect(told.append)
    app.show(points=[1, 2])
    assert not app.window.documents.recovery.flush()
    assert not app.window.documents.recovery.flush()
    assert len(told) == 1 and "No recovery copy" in told[0]


def test_the_desktops_notice_of_a_logout_writes_the_copy_at_once(app, copies):
    app.session.set(points=[1, 2])
    QApplication.instance().commitDataRequest.emit(None)
    assert len(copies()) == 1
