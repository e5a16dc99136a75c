"""Draws a finished page to a file, with no display."""

from collections.abc import Mapping
from pathlib import Path

from gausslab.errors import InputError
from gausslab.scenario import lessons, storage
from gausslab.scenario.scenario import Scenario
from gausslab.ui.application import application
from gausslab.ui.exports.data_report import save_report
from gausslab.ui.exports.figures import check_suffix, save_picture
from gausslab.ui.panels.board import Board
from gausslab.ui.panels.offscreen import board_for
from gausslab.ui.theme import apply_look


def finished_board(
    scenario: Scenario, paused_at: Mapping[str, int] | None = None, dark: bool = False
) -> Board:
    """A laid-out board that is not on any screen."""
    application("offscreen")
    apply_look(dark)
    return board_for(scenario, paused_at)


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
        raise InputError(f"That page has nothing to draw. {board.notice.text()}")
    save_picture(board, out, scale)


def draw_report(scenario: Scenario, out: Path) -> None:
    application("offscreen")
    apply_look(dark=False)
    save_report(scenario, True, out)
