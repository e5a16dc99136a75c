"""The export commands: each asks where, then writes or copies."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gausslab.files import EXPORTS, replacing
from gausslab.pages.content import Grid
from gausslab.pages.spreadsheet import as_text, rows_of
from gausslab.scenario.document import Document
from gausslab.ui import prompts
from gausslab.ui.exports import figures
from gausslab.ui.panels.board import Board
from gausslab.ui.panels.offscreen import whole_table
from gausslab.ui.panels.panel import PanelCard
from gausslab.ui.session import Session


class Exporter:
    """`attempt` runs a command, and shows either the message that it returns or the InputError it raises.

    `refuse_data` raises InputError for a file that has been read as data.
    """

    def __init__(
        self,
        window: QWidget,
        attempt: Callable[[Callable[[], str]], None],
        refuse_data: Callable[[Path], None],
    ) -> None:
        self._window, self._attempt, self._refuse_data = window, attempt, refuse_data

    def panel_menu(self, panel: PanelCard, at: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, command in (
            ("Copy &picture", lambda: self.copy_picture(panel)),
            ("Copy &numbers", lambda: self.copy_numbers(panel)),
            ("Export as &figure…", lambda: self.figure(panel, "panel")),
            ("Export as &CSV…", lambda: self.numbers(panel)),
        ):
            menu.addAction(text, partial(self._attempt, command))
        menu.popup(at)

    def copy_picture(self, widget: QWidget) -> str:
        with _whole(widget) as whole:
            QApplication.clipboard().setImage(figures.image(whole))
        return "Copied the picture."

    def copy_numbers(self, panel: PanelCard) -> str:
        QApplication.clipboard().setText(as_text(rows_of(panel.content), "\t"))
        return "Copied the numbers."

    def copy_python(self, board: Board, document: Document) -> str:
        from gausslab.ui.exports.snippet import snippet
        from gausslab.ui.exports.table_code import table_code

        if board.frame is None:
            return ""
        table = board.frame.scenario.data
        code = table_code(document, table) if table else ""
        QApplication.clipboard().setText(snippet(board.page, board.frame, code))
        return "Copied the Python."

    def figure(self, widget: QWidget, name: str) -> str:
        with _whole(widget) as whole:
            return self._figure(whole, name)

    def _figure(self, widget: QWidget, name: str) -> str:
        path = self._ask_path("Export a figure", name, {"PNG": ".png", "SVG": ".svg", "PDF": ".pdf"})
        scale = (
            prompts.png_scale(self._window, widget.size()) if path and path.suffix.lower() == ".png" else 1
        )
        if not (path and scale):
            return ""
        figures.save_picture(widget, path, scale)
        return f"Saved {path.name}."

    def numbers(self, panel: PanelCard) -> str:
        path = self._ask_path("Export the numbers", "numbers", {"CSV": ".csv"})
        return (
            _write(path, as_text(rows_of(panel.content)), "utf-8-sig") if path else ""
        )  # Excel needs the mark

    def report(
        self, board: Board, session: Session, on_paper: Callable[[], AbstractContextManager[None]]
    ) -> str:
        """The Data tab's is about the data; any other is about its page. `on_paper` gives the light look."""
        from gausslab.pages.write_up import title_of
        from gausslab.ui.exports.data_report import KINDS, save_report
        from gausslab.ui.exports.report import report

        scenario = session.scenario
        if board.page.tab != "data" or scenario.data is None:
            path = self._ask_path("Export a report", board.page.id, {"Web page": ".html"})
            return _write(path, report(board), "utf-8") if path and board.frame else ""
        every_column = scenario.view == "data-columns" or scenario.compare_columns
        untitled = title_of(scenario.but(title=""), every_column)
        words = prompts.about_report(self._window, scenario.title, untitled, scenario.notes)
        if words is None:
            return ""
        session.set(title=words[0], notes=words[1])
        path = self._ask_path("Export a report", "report", KINDS)
        if path is None:
            return ""
        with on_paper():
            save_report(session.scenario, every_column, path)
        return f"Saved {path.name}."

    def _ask_path(self, title: str, name: str, kinds: dict[str, str]) -> Path | None:
        path = prompts.save_path(self._window, title, name, kinds)
        if path:
            self._refuse_data(path)
        return path


@contextmanager
def _whole(widget: QWidget) -> Iterator[QWidget]:
    """A table that scrolls on screen is pictured complete."""
    if not (isinstance(widget, PanelCard) and isinstance(widget.content, Grid)):
        yield widget
        return
    table = whole_table(widget.title, widget.content)
    try:
        yield table
    finally:
        table.deleteLater()


def _write(path: Path, text: str, encoding: str) -> str:
    with replacing(path, EXPORTS[path.suffix.lower()]) as file:
        file.write(text.encode(encoding, "replace"))
    return f"Saved {path.name}."
