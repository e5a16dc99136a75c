"""The menu that shows a clicked row."""

import math

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from gausslab.digits import number
from gausslab.pages.edits import toggled
from gausslab.ui.panels.board import Board
from gausslab.ui.session import Session
from gausslab.ui.widgets import menu_text


def row_menu(board: Board, session: Session, row: int, at: QPoint) -> None:
    """Shows a row of the data, and offers to exclude or restore it."""
    scenario = session.scenario
    table = scenario.data
    if table is None or board.frame is None or board.frame.scenario.data is not table:
        return
    menu = QMenu(board.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    verb = "Restore" if row in scenario.excluded else "Exclude"
    action = menu.addAction(f"{verb} this row (line {table.lines[row]:,})")
    action.triggered.connect(lambda: session.edit(lambda s: toggled(s, row) if s.data is table else s))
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
