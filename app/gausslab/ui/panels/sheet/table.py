"""The sheet's cells on screen, and the keys of a spreadsheet. It changes nothing itself."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractButton, QApplication, QHeaderView, QLineEdit, QTableView

from gausslab.errors import InputError
from gausslab.tables.editing import MAX_CELLS
from gausslab.ui.panels.sheet.model import SheetModel
from gausslab.ui.theme import look
from gausslab.ui.widgets import describe

_Key, _Keys = Qt.Key, QKeySequence.StandardKey
_ENTER = (_Key.Key_Return, _Key.Key_Enter)
_MOVES = {  # after an entry: rows down, and columns across
    **dict.fromkeys((*_ENTER, _Key.Key_Down), (1, 0)),
    _Key.Key_Up: (-1, 0),
    _Key.Key_Tab: (0, 1),
    _Key.Key_Backtab: (0, -1),
}
_EDITING = (  # with Ctrl, within a cell
    *(_Key.Key_Control, _Key.Key_Shift, _Key.Key_Alt, _Key.Key_Left, _Key.Key_Right),
    *(_Key.Key_Backspace, _Key.Key_Delete, _Key.Key_A, _Key.Key_C, _Key.Key_V, _Key.Key_X, _Key.Key_Z),
)


def _is_command(event: QKeyEvent) -> bool:
    """Ctrl with Alt is AltGr, which types letters."""
    held = Qt.KeyboardModifier
    return event.modifiers() & (held.ControlModifier | held.AltModifier) == held.ControlModifier


class SheetTable(QTableView):
    """`enter` gets a typed text with its row's key and its column, and says whether it was taken."""

    copy_wanted = Signal()
    paste_wanted = Signal()
    clear_wanted = Signal()
    cancelled = Signal()

    def __init__(self, model: SheetModel, enter: Callable[[int, str, str], bool]) -> None:
        super().__init__()
        self.setObjectName("cells")
        self._model, self._enter = model, enter
        self._entry: tuple[int, str, str] | None = None  # the key, the column and the text before
        self._first_tabbed: int | None = None  # Enter goes back to the column where Tab began
        self.setModel(model)
        self.setFont(look.font(12))
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        for corner in self.findChildren(QAbstractButton):
            describe(corner, "Select all", "Select every cell.")
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # A header that knows the selection asks every cell of a selected column whether it can be.
            header.setSelectionModel(QItemSelectionModel(model, header))
            header.setHighlightSections(False)
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalHeader().sectionEntered.disconnect()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(look.px(22))
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.editor = QLineEdit(self.viewport())
        self.editor.setObjectName("cell")
        self.editor.setFont(look.font(12))
        self.editor.installEventFilter(self)
        self.editor.hide()
        describe(self.editor, "Cell", "Enter takes the value, and Escape leaves the cell as it was.")
        self.doubleClicked.connect(lambda: self.begin())
        self.horizontalHeader().sectionResized.connect(lambda: self.finish())

    def refresh(self, anew: bool) -> None:
        """Repaints. Columns only widen, unless the table is a new one."""
        model, metrics = self._model, QFontMetrics(look.font(12, bold=True))
        count = len(model.listing)
        rows = [
            *range(min(count, 30 if model.columnCount() < 50 else 2)),
            count - 1,
            self.currentIndex().row(),
        ]
        self.horizontalHeader().blockSignals(True)
        for column in range(model.columnCount()):
            texts = [*model.heading(column).split("\n"), *(model.cell(row, column).text for row in rows)]
            width = min(max(max(map(metrics.horizontalAdvance, texts)) + 14, look.px(72)), look.px(220))
            self.setColumnWidth(column, width if anew else max(width, self.columnWidth(column)))
        self.horizontalHeader().blockSignals(False)
        last = int(model.listing.table.lines[-1]) if count else 0
        self.verticalHeader().setFixedWidth(metrics.horizontalAdvance("0" * max(len(str(last)), 2)) + 14)
        self.updateGeometries()
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def go_to(self, row: int, column: int) -> None:
        model = self._model
        index = model.index(
            min(max(row, 0), model.rowCount() - 1), min(max(column, 0), model.columnCount() - 1)
        )
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(index)

    def push_down(self, rows: int) -> None:
        """Moves the current cell, with any entry under way. The view follows only if it showed that cell."""
        at, bar = self.currentIndex(), self.verticalScrollBar()
        in_sight, scrolled = self.visualRect(at).intersects(self.viewport().rect()), bar.value()
        self.go_to(at.row() + rows, at.column())
        if not in_sight:
            bar.setValue(scrolled)
        self.editor.move(self.visualRect(self.currentIndex()).topLeft())

    def chosen(self) -> list[tuple[int, int]]:
        """The selected cells that hold data, as shown rows and columns."""
        end = len(self._model.listing)
        blocks = [
            (range(each.top(), min(each.bottom() + 1, end)), range(each.left(), each.right() + 1))
            for each in self.selectionModel().selection().toList()
        ]
        if sum(len(rows) * len(columns) for rows, columns in blocks) > MAX_CELLS:
            raise InputError(
                f"Select at most {MAX_CELLS:,} cells. A condition can choose any number of rows."
            )
        return sorted({(row, column) for rows, columns in blocks for row in rows for column in columns})

    def begin(self, text: str | None = None) -> None:
        """Opens the current cell for typing, with this text in place of its own."""
        index, listing = self.currentIndex(), self._model.listing
        if self._entry:  # one that was refused is still open
            self.editor.setFocus()
        elif index.isValid() and listing.editable:
            before = self._model.cell(index.row(), index.column()).text
            self._entry = listing.key(self._model.place(index.row())), listing.names[index.column()], before
            self.scrollTo(index)
            box = self.visualRect(index)
            box.setWidth(max(box.width(), min(look.px(110), self.viewport().width() - box.left())))
            self.editor.setGeometry(box)
            self.editor.setText(before if text is None else text)
            self.editor.show()
            self.editor.setFocus()

    def finish(self, move: tuple[int, int] | None = None) -> None:
        """Enters what is being typed. If it is refused, it stays open to be mended."""
        if self._entry is None:
            return
        (key, name, before), at = self._entry, self.currentIndex()
        self._entry = None  # entering it comes back here, through the focus
        if self.editor.text() != before and not self._enter(key, name, self.editor.text()):
            self._entry = key, name, before
            return
        self.cancel()
        if move:
            self._move(at.row(), at.column(), *move)

    def cancel(self) -> None:
        self._entry = None
        if self.editor.hasFocus():
            self.setFocus()
        self.editor.hide()
        self.cancelled.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is not getattr(self, "editor", None):
            return super().eventFilter(watched, event)
        if isinstance(event, QFocusEvent) and event.lostFocus():
            if event.reason() not in (
                Qt.FocusReason.ActiveWindowFocusReason,
                Qt.FocusReason.OtherFocusReason,
            ):
                self.finish()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if _is_command(event) and event.key() not in _EDITING:  # such as Save, which must have this entry
                self.finish()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() == _Key.Key_Escape:
                self.cancel()
                return True
            if event.key() in _MOVES:
                self.finish(_MOVES[_Key(event.key())])
                return True
        return False

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self._claims(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, at, text = event.key(), self.currentIndex(), event.text()
        if event.matches(_Keys.Copy):
            self.copy_wanted.emit()
        elif event.matches(_Keys.Paste):
            self.paste_wanted.emit()
        elif key in (_Key.Key_Delete, _Key.Key_Backspace):
            self.clear_wanted.emit()
        elif key == _Key.Key_F2:
            self.begin()
        elif key in _ENTER:
            self._move(at.row(), at.column(), 1, 0)
        elif text.strip() and text.isprintable() and not _is_command(event):
            self.begin(text)
        else:
            self._first_tabbed = None if key != _Key.Key_Shift else self._first_tabbed
            super().keyPressEvent(event)

    def _claims(self, event: QKeyEvent) -> bool:
        """Keys that are otherwise the window's. Cells pasted on an empty sheet are read as a file."""
        listing = self._model.listing
        if event.matches(_Keys.Paste):
            return listing.editable and len(listing) > 0 and not QApplication.clipboard().mimeData().hasUrls()
        ends = event.key() in (_Key.Key_Home, _Key.Key_End)
        return ends or (listing.editable and event.key() == _Key.Key_F2)

    def _move(self, row: int, column: int, down: int, across: int) -> None:
        first = column if self._first_tabbed is None else self._first_tabbed
        if across > 0 and column == self._model.columnCount() - 1:
            down, across = 1, 0
        self._first_tabbed = first if across else None
        self.go_to(row + down, first if down > 0 else column + across)
