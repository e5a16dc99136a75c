"""The menus of a column's heading and of the selected cells."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from gausslab.pages.edits import with_columns, with_role
from gausslab.pages.page import Edit
from gausslab.scenario import sheet
from gausslab.scenario.scenario import Scenario
from gausslab.scenario.sheet import ROW
from gausslab.tables.roles import fittable
from gausslab.ui import prompts
from gausslab.ui.panels.sheet.model import SheetModel
from gausslab.ui.widgets import menu_text

Apply = Callable[[Edit], object]


def new_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def column_menu(parent: QWidget, model: SheetModel, name: str, apply: Apply) -> QMenu:
    menu, listing = new_menu(parent), model.listing
    scenario, numeric = listing.scenario, listing.is_numeric(name)
    menu.addAction("Sort, &rising", partial(model.sort_by, name, False))
    menu.addAction("Sort, &falling", partial(model.sort_by, name, True))
    menu.addAction("Rows in their &own order", partial(model.sort_by, None)).setEnabled(bool(model.sorting))
    if not listing.editable:
        return menu

    def ask(question: str, now: str, change: Callable[[Scenario, str, str], Scenario]) -> None:
        if (text := prompts.text(parent.window(), question, now)) is not None:
            apply(lambda s: change(s, name, text))

    def tick(text: str, ticked: bool, edit: Edit) -> None:
        action = menu.addAction(text, partial(apply, edit))
        action.setCheckable(True)
        action.setChecked(ticked)

    menu.addSeparator()
    menu.addAction("Re&name…", lambda: ask("The column's name:", name, sheet.with_name))
    if numeric:
        menu.addAction("&Unit…", lambda: ask("Its unit, such as mm:", listing.unit(name), sheet.with_unit))
    menu.addSeparator()
    if name in fittable(listing.table):
        tick("Fi&t this column", name == scenario.columns[0], lambda s: with_columns(s, [name, *s.columns]))
    roles = {"count": "Use as &counts", "uncertainty": "Use as unc&ertainties"} if numeric else {}
    for role, text in (roles | {"group": "Use as &groups"}).items():
        tick(text, getattr(scenario, role) == name, partial(with_role, name=name, role=role))
    if name in dict(scenario.added):
        menu.addSeparator()
        menu.addAction("&Delete this column", lambda: apply(lambda s: sheet.without_column(s, name)))
    return menu


def cell_menu(parent: QWidget, model: SheetModel, chosen: list[tuple[int, int]], apply: Apply) -> QMenu:
    """`chosen` holds shown rows and columns."""
    menu, listing = new_menu(parent), model.listing
    cells = [(listing.key(model.place(row)), listing.names[column]) for row, column in chosen]
    rows = [*dict.fromkeys((key, ROW) for key, _ in cells)]
    excluded, before = sheet.exclusions(listing.scenario), sheet.originals(listing.scenario)

    def exclude(targets: list[sheet.Target]) -> None:
        reason = prompts.text(parent.window(), "The reason, for the report:", excluded.get(targets[0], ""))
        if reason is not None:
            apply(lambda s: sheet.with_excluded(s, targets, reason))

    for noun, targets in (("row", rows), ("cell", cells)):
        these = f"this &{noun}" if len(targets) == 1 else f"these {len(targets):,} &{noun}s"
        every = all(target in excluded for target in targets)
        menu.addAction(f"{'Give a reason for' if every else 'Exclude'} {these}…", partial(exclude, targets))
        if any(target in excluded for target in targets):
            restore = partial(sheet.with_restored, targets=targets)
            menu.addAction(f"Restore {these.replace('&', '')}", partial(apply, restore))
    menu.addSeparator()
    typed = {(key, name) for key, name, _ in listing.scenario.cells if key >= 0 and name in before}
    if read := {(k, name): sheet.original_text(before[name], k) for k, name in typed.intersection(cells)}:
        menu.addAction("&Back to the file's value", lambda: apply(lambda s: sheet.with_cells(s, read)))
    if keys := [key for key, _ in rows if key < 0]:
        text = "&Delete this typed row" if len(keys) == 1 else f"&Delete {len(keys):,} typed rows"
        menu.addAction(text, lambda: apply(lambda s: sheet.without_typed_rows(s, keys)))
    if len(chosen) == 1:
        name, text = cells[0][1], model.cell(*chosen[0]).text
        for sign in ("=", "!="):
            keep = partial(sheet.with_condition, text=f"{name} {sign} {text}")
            menu.addAction(
                menu_text(f"Only rows where {name} {sign} {text or '(empty)'}"), partial(apply, keep)
            )
    return menu
