"""The menu that shows a clicked row."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from gausslab.pages.data.listing import Listing
from gausslab.pages.page import Edit
from gausslab.scenario.sheet import ROW, exclusions, with_excluded, with_restored
from gausslab.tables.editing import continues
from gausslab.ui import prompts
from gausslab.ui.panels.board import Board
from gausslab.ui.session import Session
from gausslab.ui.widgets import menu_text


def row_menu(board: Board, session: Session, row: int, at: QPoint) -> None:
    """Shows a row of the data, and offers to exclude or restore it."""
    scenario = session.scenario
    if (
        scenario.data is None
        or board.frame is None
        or not continues(board.frame.scenario.data, scenario.data)
    ):
        return
    listing = Listing(scenario)
    if row >= len(listing):
        return
    menu = QMenu(board.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    target = listing.key(row), ROW

    def change(edit: Edit) -> None:
        session.edit(lambda s: edit(s) if continues(listing.read, s.data) else s)

    def with_reason() -> None:
        given = exclusions(scenario).get(target, "")
        if (reason := prompts.text(board.window(), "The reason, for the report:", given)) is not None:
            change(lambda s: with_excluded(s, [target], reason))

    excluded = target[0] in scenario.excluded
    verb, toggle = ("Restore", with_restored) if excluded else ("Exclude", with_excluded)
    text = f"{verb} this row (line {listing.table.lines[row]:,})"
    menu.addAction(text, lambda: change(lambda s: toggle(s, [target])))
    menu.addSeparator()
    names = [*dict.fromkeys([scenario.columns[0], *listing.table.named])]
    numeric = [name for name in names if listing.is_numeric(name)]
    for name in [*numeric[:12], *[name for name in names if name not in numeric][:6]]:
        cell = listing.cell(row, name).text or "missing"
        menu.addAction(menu_text(f"{name}: {cell.replace('-', '−') if name in numeric else cell}"))
    menu.addSeparator()
    menu.addAction("Give a reason…" if excluded else "Exclude it with a reason…", with_reason)
    if scenario.view != "data-sheet":
        menu.addAction("Show it in the sheet", lambda: session.set(view="data-sheet"))
    menu.popup(at)
