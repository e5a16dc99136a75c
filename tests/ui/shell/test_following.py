"""Following a file or a pipe in the real window."""

import os
import statistics
import threading
import time

import numpy as np
import pytest
from PySide6.QtWidgets import QMenu

from gausslab.experiments.data import selection
from gausslab.experiments.data.row_order import ROW_ORDER
from gausslab.experiments.sequential.traces import TRACE
from gausslab.scenario import sheet, storage
from gausslab.tables.reading.live.sources import Pipe
from tests.exclusions import toggled
from tests.ui.driver import rest, until

READINGS = np.random.default_rng(3).normal(20, 2, 400).round(2).tolist()


def lines(start, stop):
    return "".join(f"{i + 1},{READINGS[i]}\n" for i in range(start, stop))


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def arrive(app, rows):
    until(lambda: app.scenario.data and len(app.scenario.data.lines) == rows and app.session.settled, 20)


def status(app):
    line = app.window.source_line
    return line.text.text() if line.isVisible() else ""


def values(app):
    return app.scenario.data.numbers("mass").tolist()


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "scale.csv"
    path.write_text("run,mass\n" + lines(0, 30))
    return path


@pytest.fixture
def followed(app, log):
    app.open(log)
    app.show("data-order")
    app.menu("Follow these data")
    until(lambda: status(app) == "Following scale.csv: 30 rows" and app.session.settled)
    return app


@pytest.fixture
def pipe(app):
    out, into = os.pipe()
    source = Pipe(out)
    app.window.documents.follow(source)
    with os.fdopen(into, "w", buffering=1) as instrument:
        yield instrument
    until(lambda: source.ended)
    os.close(out)


def test_an_empty_file_is_followed_and_the_running_estimates_move(app, answers, log):
    log.write_text("")
    answers.path = log
    app.show("sequential-traces")
    app.menu("Follow a file")
    append(log, "run,mass\n")
    until(lambda: status(app).startswith("Following scale.csv: waiting for rows"))
    done = 0
    for rows in (1, 2, 5, 40, 250, 251):
        append(log, lines(done, rows))
        arrive(app, done := rows)
        if rows > 2:
            trace = app.window.board.frame[TRACE]
            assert (app.scenario.columns, trace.done) == (("mass",), rows)
            assert trace.last_mean("running") == pytest.approx(statistics.fmean(READINGS[:rows]))
            assert trace.variances["running"].last == pytest.approx(statistics.pvariance(READINGS[:rows]))
    assert not app.window.isWindowModified()


def test_rows_are_no_undo_steps_and_the_choices_stay(followed, log):
    app = followed
    app.session.edit(lambda s: toggled(s, 4))
    app.session.set(upper_limit=25)
    steps = len(app.session.history.past)
    append(log, lines(30, 300) + "301,2")
    arrive(app, 300)
    assert (app.scenario.excluded, app.scenario.upper_limit, len(app.session.history.past)) == (
        (4,),
        25,
        steps,
    )
    assert app.window.board.frame[ROW_ORDER].mean == pytest.approx(
        statistics.fmean(READINGS[:4] + READINGS[5:300])
    )
    app.menu("Undo")
    app.menu("Undo")
    assert (app.scenario.excluded, values(app)) == ((), READINGS[:300])
    until(lambda: status(app) == "Following scale.csv: 300 rows, and an unfinished line")
    append(log, "0.5\n")
    arrive(app, 301)
    app.menu("Redo")
    assert (app.scenario.excluded, values(app)) == ((4,), [*READINGS[:300], 20.5])
    app.take("Stop")
    append(log, lines(301, 310))
    rest(200)
    assert len(values(app)) == 301


def test_saved_exclusions_stay_saved_and_save_keeps_its_file(followed, log, answers, tmp_path):
    app, answers.path = followed, tmp_path / "kept.gausslab"
    app.session.edit(lambda s: toggled(s, 4))
    app.menu("Save scenario")
    saved, answers.path = answers.path, None
    append(log, lines(30, 35))
    arrive(app, 35)
    assert not app.window.isWindowModified()
    app.menu("Save scenario")
    assert storage.load(saved).scenario.data.numbers("mass").tolist() == READINGS[:35]


@pytest.mark.parametrize("rotated", [False, True])
def test_other_readings_do_not_inherit_an_exclusion_and_the_work_is_kept(followed, log, answers, rotated):
    app = followed
    app.session.edit(lambda s: toggled(s, 4).but(upper_limit=25))
    if rotated:
        log.rename(log.with_suffix(".1"))
    log.write_text("")
    until(lambda: "waiting for rows" in status(app))
    assert (values(app), app.scenario.excluded) == (READINGS[:30], (4,))
    append(log, "run,mass\n" + lines(100, 150))
    arrive(app, 50)
    assert (values(app), app.scenario.excluded, app.scenario.upper_limit) == (READINGS[100:150], (), 25)
    append(log, lines(150, 160))
    arrive(app, 60)
    assert "Undo brings back" in app.banner
    assert not app.window.close()
    assert answers.asked == ("your excluded rows from earlier",)
    app.menu("Undo")
    assert (values(app), app.scenario.excluded) == (READINGS[:30], (4,))
    assert status(app).endswith("60 rows (not on screen)")


def test_a_file_saved_anew_with_more_rows_keeps_its_exclusions(followed, log):
    followed.session.edit(lambda s: toggled(s, 4))
    log.with_suffix(".new").write_text("run,mass\n" + lines(0, 40))
    log.with_suffix(".new").replace(log)
    arrive(followed, 40)
    assert followed.scenario.excluded == (4,)


@pytest.mark.parametrize(("start", "excluded"), [(0, (4,)), (1, ())])
def test_a_changed_file_offers_reload(app, log, answers, start, excluded):
    app.open(log)
    app.session.edit(lambda s: toggled(s, 4))
    assert status(app) == ""
    log.write_text("run,mass\n" + lines(start, 50))
    until(lambda: status(app) == "scale.csv has changed.")
    answers.unsaved = "discard"
    app.take("Reload")
    app.finish()
    assert (values(app), app.scenario.excluded, status(app)) == (READINGS[start:50], excluded, "")
    assert bool(answers.asked) == (not excluded)


def test_piped_rows_are_unsaved_work_that_undo_cannot_lose(app, pipe, answers):
    pipe.write("run,mass\n" + lines(0, 10))
    arrive(app, 10)
    app.window.documents.choose_source("simulated")
    pipe.write(lines(10, 20))
    until(lambda: status(app) == "Following Standard input: 20 rows (not on screen)")
    for _ in range(3):
        app.menu("Undo")
    assert values(app) == READINGS[:20]
    app.take("Stop")
    pipe.write(lines(20, 25))
    until(lambda: status(app) == "Standard input is paused: 25 rows")
    assert values(app) == READINGS[:20]
    app.take("Follow")
    pipe.close()
    until(lambda: status(app) == "Standard input has ended: 25 rows")
    assert not app.window.close()
    assert answers.asked == ("your data",)
    app.restart()
    (copy,) = app.window.documents.recovery.left_behind()
    assert storage.load(copy.path).scenario.data.numbers("mass").tolist() == READINGS[:25]


def test_a_question_about_a_pipe_is_answered_in_the_preview(app, pipe):
    pipe.write("run\tmass\n1\t1,250\n2\t1,375\n")
    until(lambda: "could be 1250 or 1.25" in app.banner)
    app.menu("Change how the data are read")
    importer = app.window.documents.importer
    until(lambda: importer.dialog and not importer.busy)
    app.click("Decimal comma: 1.25")
    until(lambda: not importer.dialog or (not importer.busy and importer.dialog.table))
    if importer.dialog:
        importer.dialog.accept()
    pipe.write("3\t1,500\n")
    arrive(app, 3)
    assert values(app) == [1.25, 1.375, 1.5]


def test_a_late_text_column_keeps_an_exclusion_on_its_line(app, log):
    log.write_text("mass,site\n" + "".join(f"{x},{i % 2 + 0.5}\n" for i, x in enumerate(READINGS[:210])))
    app.open(log)
    app.show("data-fit", columns=["mass", "site"], excluded=[4])
    app.menu("Follow these data")
    until(lambda: status(app).endswith("210 rows"))
    append(log, "".join(f"{x},{'north' if i % 3 else 'south'}\n" for i, x in enumerate(READINGS)))
    arrive(app, 610)
    assert (app.scenario.columns, app.scenario.excluded) == (("mass",), (4,))
    assert values(app) == READINGS[:210] + READINGS


def test_edits_to_the_sheet_stay_with_their_readings(followed, log):
    app = followed
    app.show("data-sheet")
    app.session.edit(lambda s: sheet.with_cells(s, {(29, "mass"): "50", (-1, "mass"): "7"}, "."))
    append(log, lines(30, 40))
    arrive(app, 40)
    edited = [*READINGS[:29], 50, *READINGS[30:40], 7]
    assert app.scenario.table.numbers("mass").tolist() == edited
    assert app.panel(0).sheet.model.rowCount() == 42
    app.session.edit(lambda s: sheet.with_cells(s, {(39, "mass"): "60"}, "."))
    log.with_suffix(".new").write_text("run,mass\n" + lines(0, 39) + lines(100, 103))
    log.with_suffix(".new").replace(log)
    arrive(app, 42)
    assert app.scenario.table.numbers("mass").tolist() == READINGS[:39] + READINGS[100:103]
    app.menu("Undo")
    assert app.scenario.table.numbers("mass").tolist() == [*edited[:39], 60, 7]


def test_rows_wait_while_a_menu_is_open(followed, log):
    menu = QMenu(followed.window)
    menu.addAction("Exclude")
    menu.popup(followed.window.pos())
    append(log, lines(30, 40))
    until(lambda: status(followed).endswith("40 rows"))
    assert len(values(followed)) == 30
    menu.close()
    arrive(followed, 40)


def test_a_stream_faster_than_the_fit_does_not_starve_it(followed, log, monkeypatch):
    app, select, stop = followed, selection._select, threading.Event()

    def slowly(progress, *arguments):
        for _ in range(25):
            progress(0)
            time.sleep(0.01)
        return select(progress, *arguments)

    def instrument():
        while not stop.wait(0.01):
            append(log, lines(30, 31))

    monkeypatch.setattr(selection, "_select", slowly)
    writer, shown = threading.Thread(target=instrument), set()
    writer.start()
    try:
        until(lambda: shown.add(len(app.window.board.frame[ROW_ORDER].lines)) or len(shown) > 3, 20)
        assert not app.window.board.veil.isVisible()
    finally:
        stop.set()
        writer.join()


def test_a_scenario_ends_the_following_and_what_was_said_of_the_file(app, log, answers, tmp_path):
    answers.path = tmp_path / "plain.gausslab"
    app.menu("Save scenario")
    app.open(log)
    assert "Read 30 rows" in app.window.status.message.text()
    app.menu("Follow these data")
    app.open(answers.path)
    append(log, lines(30, 40))
    rest(200)
    assert (app.scenario.data, app.window.status.message.text(), status(app)) == (None, "", "")
