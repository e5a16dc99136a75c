"""The menu bar, and the menu that shows a clicked row."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from gausslab.digits import number
from gausslab.pages.catalogue import TABS
from gausslab.pages.edits import toggled
from gausslab.scenario.lessons import lessons
from gausslab.tables.examples import examples
from gausslab.ui.widgets import menu_text

if TYPE_CHECKING:
    from gausslab.ui.shell.window import Window

Keys = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}  # by their text, without its marks
        bar = window.menuBar()
        for title, fill in (
            ("&File", self._file),
            ("&Edit", self._edit),
            ("&View", self._view),
            ("&Run", self._run),
            ("&Lessons", self._lessons),
            ("&Help", self._help),
        ):
            fill(bar.addMenu(title))

    def _add(self, menu: QMenu, text: str, command: Callable[[], object], keys: Keys | str = "") -> QAction:
        action = self.actions[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.triggered.connect(lambda: self._window.attempt(command))
        if isinstance(keys, str):
            action.setShortcuts(QKeySequence.listFromString(keys) if keys else [])
        else:
            action.setShortcuts(keys)
        return action

    def _file(self, menu: QMenu) -> None:
        window, documents, exporter = self._window, self._window.documents, self._window.exporter
        self._add(menu, "&Open…", documents.choose, Keys.Open)
        self._add(menu, "Open with &preview…", lambda: documents.choose(preview=True), "Ctrl+Shift+O")
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(lambda: self._recent(recent))
        bundled = menu.addMenu("Open e&xample")
        for example in examples():
            self._add(bundled, menu_text(example.title), partial(documents.choose_source, example.id))
        self._add(menu, "&Change how the data are read…", documents.reread)
        menu.addSeparator()
        self._add(menu, "&Save scenario", documents.save, Keys.Save)
        self._add(menu, "Save scenario &as…", lambda: documents.save(ask=True), "Ctrl+Shift+S")
        menu.addSeparator()
        self._add(
            menu,
            "Export view as &figure…",
            lambda: exporter.figure(window.board, window.board.page.id),
            "Ctrl+E",
        )
        self._add(menu, "Export r&eport…", lambda: exporter.report(window.board))
        menu.addSeparator()
        self._add(menu, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.documents.recent:
            action = menu.addAction(menu_text(f"{path.name}  ({path.parent})"))
            action.triggered.connect(lambda _=False, path=path: self._window.open(path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        window, documents, exporter = self._window, self._window.documents, self._window.exporter
        undo = self._add(menu, "&Undo", documents.undo, Keys.Undo)
        redo = self._add(menu, "&Redo", window.session.redo, "Ctrl+Shift+Z; Ctrl+Y")
        menu.addSeparator()
        self._add(
            menu, "&Paste data", lambda: documents.take(QApplication.clipboard().mimeData()), Keys.Paste
        )
        self._add(menu, "&Copy view as picture", lambda: exporter.copy_picture(window.board), "Ctrl+Shift+C")
        self._add(menu, "Copy as P&ython", lambda: exporter.copy_python(window.board, documents.table_code()))

        def sync() -> None:
            undo.setEnabled(bool(window.session.history.past))
            redo.setEnabled(bool(window.session.history.future))

        window.session.changed.connect(sync)
        sync()

    def _view(self, menu: QMenu) -> None:
        window, stage = self._window, self._window.stage
        for place, tab in enumerate(TABS, 1):
            self._add(menu, tab.capitalize(), partial(stage.go_to_tab, tab), f"Ctrl+{place}")
        self._add(menu, "&Next page", partial(stage.turn_page, 1), "Ctrl+Tab")
        self._add(menu, "Pre&vious page", partial(stage.turn_page, -1), "Ctrl+Shift+Tab")
        menu.addSeparator()
        self._add(menu, "Reset &zoom", lambda: window.board.reset_zoom(), "Ctrl+0")
        self._add(menu, "&Explanation", lambda: window.explain(stage.pane.isHidden()), "F2").setCheckable(
            True
        )
        self._add(
            menu, "&Presentation mode", lambda: window.present(not window.presenting), "F5"
        ).setCheckable(True)
        self._add(
            menu,
            "&Full screen",
            lambda: window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen),
            "F11",
        )
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for theme in ("system", "light", "dark"):
            action = group.addAction(
                self._add(themes, f"&{theme.capitalize()}", partial(window.set_theme, theme))
            )
            action.setCheckable(True)

        def sync() -> None:
            self.actions["Explanation"].setChecked(not stage.pane.isHidden())
            self.actions["Presentation mode"].setChecked(window.presenting)
            self.actions[window.theme.capitalize()].setChecked(True)

        menu.aboutToShow.connect(sync)

    def _run(self, menu: QMenu) -> None:
        session, documents = self._window.session, self._window.documents
        self._add(menu, "&Run or pause", session.run_or_pause, "Ctrl+Return")
        self._add(menu, "&Step", session.step, "Ctrl+.")
        self._add(menu, "Step &back", partial(session.step, -1), "Ctrl+,")
        self._add(menu, "Skip to the &end", session.finish, "Ctrl+End")
        self._add(menu, "&Cancel and rewind", session.rewind, "Ctrl+Home")
        menu.addSeparator()
        self._add(menu, "&New sample", documents.new_sample, "Ctrl+N")
        self._add(menu, "Rese&t", documents.reset)

    def _lessons(self, menu: QMenu) -> None:
        self._add(menu, "&Next lesson", partial(self._window.stage.pane.turn, 1), "Ctrl+]")
        self._add(menu, "&Previous lesson", partial(self._window.stage.pane.turn, -1), "Ctrl+[")
        menu.addSeparator()

        def fill() -> None:
            for place, lesson in enumerate(lessons(), 1):
                self._add(
                    menu,
                    menu_text(f"{place}. {lesson.title}"),
                    partial(self._window.documents.open_lesson, lesson),
                )

        menu.aboutToShow.connect(fill, Qt.ConnectionType.SingleShotConnection)

    def _help(self, menu: QMenu) -> None:
        self._add(menu, "&Derivations", self._window.derive, "F1")
        self._add(menu, "&Mouse and keyboard", self._window.show_keys)
        self._add(menu, "&About GaussLab", self._window.about).setMenuRole(QAction.MenuRole.AboutRole)


def row_menu(window: "Window", row: int, at: QPoint) -> None:
    """Shows a row of the data, and offers to exclude or restore it."""
    scenario = window.session.scenario
    table = scenario.data
    if table is None or window.board.frame is None or window.board.frame.scenario.data is not table:
        return
    menu = QMenu(window)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    verb = "Restore" if row in scenario.excluded else "Exclude"
    action = menu.addAction(f"{verb} this row (line {table.lines[row]:,})")
    action.triggered.connect(lambda: window.session.edit(lambda s: toggled(s, row) if s.data is table else s))
    menu.addSeparator()
    cells = {column.name: float(column.values[row]) for column in table.columns}
    texts = {
        name: "missing" if math.isnan(cells[name]) else number(cells[name], 15)
        for name in [*scenario.columns[:1], *cells]
    }
    labels = {
        each.name: each.levels[each.codes[row]] if each.codes[row] >= 0 else "missing"
        for each in table.labels
    }
    for name, text in [*list(texts.items())[:12], *list(labels.items())[:6]]:
        menu.addAction(menu_text(f"{name}: {text}"))
    menu.popup(at)
