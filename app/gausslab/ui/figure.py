"""Draws a finished view to a file, with no display."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt

from gausslab.errors import InputError
from gausslab.experiments.scheduler import final_frame
from gausslab.scenario import lessons, storage
from gausslab.scenario.scenario import Scenario
from gausslab.ui.application import application
from gausslab.ui.exports.pictures import check_suffix, save_picture
from gausslab.ui.panels.board import Board
from gausslab.ui.theme import apply_look
from gausslab.ui.views.catalogue import VIEWS


def finished_board(
    scenario: Scenario, paused_at: Mapping[str, int] | None = None, dark: bool = False
) -> Board:
    """A laid-out board that is not on any screen."""
    qt = application("offscreen")
    apply_look(dark)
    view = VIEWS[scenario.view]
    frame = final_frame(scenario, view.experiments, paused_at)
    for fault in frame.faults:
        raise fault
    board = Board(view)
    board.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    board.setContentsMargins(8, 8, 8, 8)
    board.setFixedSize(1000, 700)
    board.display(frame)
    board.show()
    for _ in range(4):  # legends, axes and plots take their sizes from each other in turn
        qt.processEvents()
    return board


def draw_figure(source: str, out: Path, scale: float, theme: str) -> None:
    check_suffix(out)
    bundled, path = {lesson.id: lesson for lesson in lessons.lessons()}, Path(source)
    if source in bundled:
        saved = storage.Saved(bundled[source].scenario())
    elif not path.is_file():
        raise InputError(f"{source} is neither a file nor a lesson's id; gausslab lessons lists those.")
    elif path.suffix.lower() == lessons.SUFFIX:
        saved = storage.Saved(lessons.read_lesson(path).scenario())
    else:
        saved = storage.load(path)
    board = finished_board(saved.scenario, saved.paused_at, theme == "dark")
    if board.notice.text():
        raise InputError(f"That view has nothing to draw. {board.notice.text()}")
    save_picture(board, out, scale)
