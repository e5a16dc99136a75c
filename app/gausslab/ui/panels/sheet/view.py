"""The sheet with its tools. It turns what the user does into edits of the session's scenario."""

import csv
import io
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Signal
from PySide6.QtWidgets import QApplication, QHBoxLayout, QLineEdit, QWidget

from gausslab.errors import InputError
from gausslab.pages.content import Grid
from gausslab.pages.data.listing import Listing
from gausslab.pages.page import Edit
from gausslab.pages.spreadsheet import as_text, grid_rows
from gausslab.scenario import sheet
from gausslab.tables.cells import AmbiguousCell, mark_in
from gausslab.tables.editing import MAX_CELLS, continues
from gausslab.ui import prompts
from gausslab.ui.panels.sheet.conditions import Conditions
from gausslab.ui.panels.sheet.menus import cell_menu, column_menu, new_menu
from gausslab.ui.panels.sheet.model import SheetModel
from gausslab.ui.panels.sheet.table import SheetTable
from gausslab.ui.session import Session
from gausslab.ui.widgets import button, column, describe, label

_WHERE = "Type a condition and press Enter: site=B, mass>3000, or line>=200 for a stretch of a log."


class SheetView(QWidget):
    """With a session it shows that one's data at once, since typing cannot wait for a fit."""

    new_wanted = Signal()

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self._session: Session | None = None
        self._decimal = ""  # the mark that the user has been typing
        self._asked: AmbiguousCell | None = None
        self.model = SheetModel(self, listing)
        self.table = SheetTable(self.model, self._enter)
        self.table.setAccessibleName("The table")
        self.where, self.conditions = QLineEdit(placeholderText="Only rows where…"), Conditions()
        describe(self.where, "Only rows where", _WHERE)
        self._add = button("Add column", "Add a column of numbers or of text.", self._offer_columns)
        self.problem = label(kind="problem", wrap=True)
        self.answers = [
            button("Answer", "Enter this value.", partial(self._answer, each)) for each in (True, False)
        ]
        tools, question = QHBoxLayout(), QHBoxLayout()
        tools.addWidget(self.where, 1)
        tools.addWidget(self._add)
        tools.addWidget(button("New sheet", "Start an empty sheet to type in.", self.new_wanted.emit))
        tools.addStretch(0)
        question.addWidget(self.problem, 1)
        for each in self.answers:
            question.addWidget(each)
        layout = column(self, spacing=4)
        layout.addLayout(tools)
        layout.addWidget(self.conditions)
        layout.addWidget(self.table, 1)
        layout.addLayout(question)
        self._say(None)
        self._connect()
        self._dress(anew=True)

    def attach(self, session: Session) -> None:
        self._session = session
        session.changed.connect(self._sync)
        session.selected_changed.connect(self._show_selected)
        self._sync()
        self._dress(anew=True)
        self._show_selected()

    def display(self, listing: Listing) -> None:
        """A frame's listing, which may be behind the session."""
        if self._session is None or (self._session.scenario.data is None and not listing.editable):
            self._show(listing)

    def apply(self, edit: Edit) -> bool:
        """A refused edit is explained under the table, and changes nothing."""
        if self._session is None or self._session.scenario.data is None:
            return False
        try:
            changed = edit(self._session.scenario)
        except InputError as error:
            self._say(error)
            return False
        self._say(None)
        self._session.change(changed)
        return True

    def _connect(self) -> None:
        table = self.table
        table.selectionModel().currentRowChanged.connect(self._select)
        table.cancelled.connect(lambda: self._say(None))
        table.copy_wanted.connect(lambda: self._telling(self._copy))
        table.paste_wanted.connect(lambda: self._telling(self._paste))
        table.clear_wanted.connect(lambda: self._telling(self._clear))
        table.customContextMenuRequested.connect(lambda at: self._telling(lambda: self._offer_cells(at)))
        table.horizontalHeader().sectionClicked.connect(self._offer_column)
        self.model.sorted.connect(self._resorted)
        self.where.returnPressed.connect(self._add_condition)
        self.conditions.removed.connect(
            lambda text: self.apply(lambda s: s.but(where=[each for each in s.where if each != text]))
        )

    def _sync(self) -> None:
        assert self._session
        scenario = self._session.scenario
        if scenario.data is not None and scenario is not self.model.listing.scenario:
            self._show(Listing(scenario))

    def _show(self, listing: Listing) -> None:
        anew, at = not self.model.continues(listing), self.table.currentIndex()
        row, across, read = at.row(), at.column(), len(self.model.listing.read.lines)
        if anew:
            self._decimal = ""
            self.table.cancel()
        self.model.show(listing)
        self._dress(anew)
        if anew or row < 0:
            return
        if listing.editable and row >= read and (arrived := len(listing.read.lines) - read):
            self.table.push_down(arrived)  # or the next entry would overwrite a row that has just come
        elif not self.table.currentIndex().isValid():
            self.table.go_to(row, across)

    def _dress(self, anew: bool) -> None:
        listing = self.model.listing
        self.conditions.display(listing.scenario.where)
        self.where.setVisible(listing.editable)
        self._add.setVisible(listing.editable)
        self.table.refresh(anew)
        if anew and listing.editable and not len(listing):
            self.table.go_to(0, 0)
            self.table.setFocus()

    def _say(self, error: InputError | None) -> None:
        self._asked = error if isinstance(error, AmbiguousCell) and self.table.editor.isVisible() else None
        self.problem.setText(str(error or ""))
        self.problem.setVisible(error is not None)
        texts = (self._asked.as_decimal, self._asked.as_thousands) if self._asked else ("", "")
        for answer, text in zip(self.answers, texts, strict=True):
            answer.setText(text)
            answer.setAccessibleName(text)
            answer.setVisible(bool(text))

    def _telling(self, command: Callable[[], None]) -> None:
        try:
            command()
        except InputError as error:
            self._say(error)

    def _enter(self, key: int, name: str, text: str) -> bool:
        return self._write({(key, name): text})

    def _write(self, typed: dict[sheet.Target, str]) -> bool:
        listing = self.model.listing
        numbers = (
            text for (_, name), text in typed.items() if name in listing.names and listing.is_numeric(name)
        )
        marks = set(map(mark_in, numbers)) - {""}
        shown = marks.pop() if len(marks) == 1 else self._decimal
        taken = self.apply(lambda s: sheet.with_cells(s, typed, shown or listing.read.options.decimal or "."))
        self._decimal = shown if taken else self._decimal
        return taken

    def _answer(self, as_decimal: bool) -> None:
        """Only a decimal mark is remembered, so that nothing is multiplied by a thousand unasked."""
        if asked := self._asked:
            if as_decimal:
                self._decimal = asked.mark
            else:
                self.table.editor.setText(asked.as_thousands)
            self.table.finish((1, 0))
            self.table.setFocus()

    def _copy(self) -> None:
        chosen, listing = self.table.chosen(), self.model.listing
        rows, columns = (sorted({cell[axis] for cell in chosen}) for axis in (0, 1))
        whole = (listing[self.model.place(row)] for row in rows)
        grid = Grid([""] * len(columns), [[cells[1 + each] for each in columns] for cells in whole])
        QApplication.clipboard().setText(as_text(grid_rows(grid)[1:], "\t"))

    def _paste(self) -> None:
        at, listing = self.table.currentIndex(), self.model.listing
        text = QApplication.clipboard().text().rstrip("\r\n")
        try:
            block = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t"))
        except csv.Error:
            raise InputError("The clipboard does not hold cells.") from None
        whole = "To replace the table instead, choose Edit → Paste data."
        if not at.isValid():
            raise InputError(f"Select the cell to paste into. {whole}")
        if at.column() + max(map(len, block), default=0) > len(listing.names):
            raise InputError(f"There are too few columns here for those cells. {whole}")
        if sum(map(len, block)) > MAX_CELLS:
            raise InputError(f"At most {MAX_CELLS:,} cells can be pasted here. {whole}")
        typed = {
            (listing.key(self.model.place(row)), name): cell
            for row, cells in enumerate(block, at.row())
            for name, cell in zip(listing.names[at.column() :], cells, strict=False)
        }
        if not self._write(typed):
            self.problem.setText(f"{self.problem.text()} Nothing was pasted. {whole}")

    def _clear(self) -> None:
        model, listing = self.model, self.model.listing
        self._write({(listing.key(model.place(r)), listing.names[c]): "" for r, c in self.table.chosen()})

    def _add_condition(self) -> None:
        text = self.where.text()
        if text.strip() and self.apply(lambda s: sheet.with_condition(s, text)):
            self.where.clear()
            if (matches := self.model.listing.matches) is not None:
                first = self.model.index(self.model.row_of(int(matches.argmax())), 0)
                self.table.scrollTo(first, SheetTable.ScrollHint.PositionAtCenter)

    def _offer_columns(self) -> None:
        menu = new_menu(self)
        for kind in ("numbers", "text"):
            menu.addAction(f"Of &{kind}…", partial(self._add_column, kind))
        menu.popup(self._add.mapToGlobal(self._add.rect().bottomLeft()))

    def _add_column(self, kind: str) -> None:
        name = prompts.text(self, "The new column's name:", "")
        if name is not None and self.apply(lambda s: sheet.with_column(s, name, kind)):
            self.table.go_to(0, self.model.columnCount() - 1)
            self.table.setFocus()

    def _offer_column(self, index: int) -> None:
        header = self.table.horizontalHeader()
        below = header.mapToGlobal(QPoint(max(header.sectionViewportPosition(index), 0), header.height()))
        column_menu(self, self.model, self.model.listing.names[index], self._on_these_rows()).popup(below)

    def _offer_cells(self, at: QPoint) -> None:
        """With the column's menu inside it, for the keyboard."""
        model, apply = self.model, self._on_these_rows()
        chosen, current = self.table.chosen() if model.listing.editable else [], self.table.currentIndex()
        menu = cell_menu(self, model, chosen, apply) if chosen else new_menu(self)
        if current.isValid():
            of_column = column_menu(self, model, model.listing.names[current.column()], apply)
            of_column.setTitle("This co&lumn")
            menu.addMenu(of_column)
            menu.destroyed.connect(of_column.deleteLater)
            menu.popup(self.table.viewport().mapToGlobal(at))

    def _on_these_rows(self) -> Callable[[Edit], bool]:
        """Another table may arrive while a menu or a question is open."""
        listing = self.model.listing
        return lambda edit: continues(listing.read, self.model.listing.read) and self.apply(edit)

    def _select(self, current: QModelIndex) -> None:
        if self._session:
            listed = 0 <= current.row() < len(self.model.listing)
            self._session.select(self.model.place(current.row()) if listed else None)

    def _show_selected(self) -> None:
        place, at = self._session.selected if self._session else None, self.table.currentIndex()
        listing = self.model.listing
        if (
            place is not None
            and place < len(listing)
            and not (at.isValid() and self.model.place(at.row()) == place)
        ):
            self.table.go_to(self.model.row_of(place), listing.names.index(listing.scenario.columns[0]))

    def _resorted(self) -> None:
        self.table.go_to(0, self.table.currentIndex().column())
        self._select(self.table.currentIndex())
        self.table.refresh(anew=False)
