"""The preview: what was understood of a file, and the controls to put it right."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from gausslab.errors import InputError
from gausslab.tables.reading.problems import AmbiguousError, excerpt
from gausslab.tables.table import AUTOMATIC, Glimpse, ReadOptions, Table
from gausslab.ui.importing.form import OptionsForm
from gausslab.ui.importing.models import LinedModel, ReadModel, SourceModel
from gausslab.ui.widgets import scrolling

_MARKERS = {"header": "Use as header", "first_row": "Start here", "last_row": "End here"}
_LISTED_OMISSIONS = 200
_FRAME = QSize(16, 48)  # room for the window's borders and title bar


def _label(text: str = "") -> QLabel:
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    font = label.font()
    font.setWeight(QFont.Weight.DemiBold)
    label.setFont(font)
    return label


def _button(text: str = "") -> QPushButton:
    return QPushButton(text, autoDefault=False)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class LinedView(QTableView):
    line_picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._shown: LinedModel | None = None
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(20)

    def show_model(self, model: LinedModel) -> None:
        scrolled = self.verticalScrollBar().value()
        self.setModel(model)
        self._shown = model
        for column in range(min(model.columnCount(), 20)):
            self.resizeColumnToContents(column)
            if model.columnCount() > 1:  # a long title must not push the other columns out of sight
                widest = max(150, self.horizontalHeader().sectionSizeHint(column))
                self.setColumnWidth(column, min(self.columnWidth(column) + 10, widest))
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)
        self.selectionModel().selectionChanged.connect(self._picked)

    def _picked(self) -> None:
        if self._shown and (rows := self.selectionModel().selectedRows()):
            self.line_picked.emit(self._shown.lines[rows[0].row()])


class PreviewDialog(QDialog):
    """Reads nothing itself: it emits the options wanted, and is shown the outcome."""

    options_changed = Signal(object)

    def __init__(self, glimpse: Glimpse, options: ReadOptions, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {glimpse.name}")
        self.table: Table | None = None
        self._readings: tuple[tuple[str, ReadOptions], ...] = ()
        self._line = 0
        self.form = OptionsForm(glimpse, options)
        self.form.changed.connect(self._reread)
        self.message = _label()
        self.message.setWordWrap(True)
        self.message.setMinimumWidth(300)  # or one long word would widen the dialog
        self.answers = [_button(), _button()]
        for index, button in enumerate(self.answers):
            button.clicked.connect(partial(self._answer, index))
        self.markers = {option: _button(text) for option, text in _MARKERS.items()}
        for option, button in self.markers.items():
            button.clicked.connect(partial(self._mark, option))
        self.source_view, self.read_view = LinedView("The file"), LinedView("As read")
        self.source_view.horizontalHeader().hide()
        self.source_view.line_picked.connect(partial(self._pick, self.read_view))
        self.read_view.line_picked.connect(partial(self._pick, self.source_view))
        if glimpse.kind == "text":
            self.source_view.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
            self.source_view.setShowGrid(False)
            self.source_view.horizontalHeader().setStretchLastSection(True)
        self._source_title, self._hint = _label(), QLabel()
        self.omissions = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.omissions.setAccessibleName("Left out")
        self.omissions.setFixedHeight(self.fontMetrics().lineSpacing() * 5 + 12)
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedHeight(6)
        self.import_button, self.reset_button = _button("&Import"), _button("&Reset")
        box = QDialogButtonBox()
        box.addButton(self.import_button, QDialogButtonBox.ButtonRole.AcceptRole)
        box.addButton(_button("Cancel"), QDialogButtonBox.ButtonRole.RejectRole)
        box.addButton(self.reset_button, QDialogButtonBox.ButtonRole.ResetRole)
        self.reset_button.clicked.connect(partial(self.form.set_options, AUTOMATIC))
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        self._arrange(box, has_lines=glimpse.kind != "array")
        self.import_button.setDefault(True)
        self.resize(QSize(1080, 620).boundedTo(self.screen().availableSize() - _FRAME))
        self._show(glimpse, None)
        self._wait()

    def _arrange(self, box: QDialogButtonBox, has_lines: bool) -> None:
        top, marking, grids, page = QHBoxLayout(), QHBoxLayout(), QGridLayout(), QVBoxLayout(self)
        self.message.setMinimumHeight(self.import_button.sizeHint().height())
        top.addWidget(self.message, 1)
        for button in self.answers:
            top.addWidget(button)
        marking.setSpacing(8)
        marking.addWidget(self._hint)
        for button in self.markers.values():
            marking.addWidget(button)
        marking.addStretch()
        grids.setHorizontalSpacing(14)
        grids.addWidget(self._scrolling_form(), 0, 0, 5, 1)
        grids.addWidget(self._source_title, 0, 1)
        grids.addWidget(self.source_view, 1, 1)
        grids.addWidget(_label("As read"), 0, 2)
        grids.addWidget(self.read_view, 1, 2)
        grids.addLayout(marking, 2, 1, 1, 2)
        grids.addWidget(_label("Left out"), 3, 1, 1, 2)
        grids.addWidget(self.omissions, 4, 1, 1, 2)
        grids.setRowStretch(1, 1)
        grids.setColumnStretch(1, int(has_lines))
        grids.setColumnStretch(2, 1)
        for widget in (self._source_title, self.source_view, self.markers["header"]):
            widget.setHidden(not has_lines)
        page.setContentsMargins(16, 14, 16, 14)
        page.setSpacing(10)
        page.addLayout(top)
        page.addLayout(grids, 1)
        page.addWidget(self._progress)
        page.addWidget(box)
        policy = self._progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._progress.setSizePolicy(policy)

    def _scrolling_form(self) -> QScrollArea:
        """On a low screen the options scroll, so that the buttons stay in sight."""
        sheet = QWidget()
        layout = QVBoxLayout(sheet)
        layout.setContentsMargins(0, 0, 4, 0)
        layout.addWidget(self.form)
        layout.addStretch()
        area = scrolling(sheet)
        area.setFixedWidth(sheet.sizeHint().width() + area.verticalScrollBar().sizeHint().width())
        return area

    def show_progress(self, share: float) -> None:
        self._progress.setValue(round(share * 100))
        self._progress.show()

    def show_outcome(self, glimpse: Glimpse | None, outcome: Table | InputError) -> None:
        self.table = outcome if isinstance(outcome, Table) else None
        self._progress.hide()
        self.import_button.setEnabled(self.table is not None)
        self._offer(outcome.readings if isinstance(outcome, AmbiguousError) else ())
        self.form.show_found(self.table.options if self.table else AUTOMATIC)
        self._show(glimpse, self.table)
        if isinstance(outcome, Table):
            rows, columns = _count(len(outcome.lines), "row"), _count(len(outcome.columns), "column")
            labels = f" and {len(outcome.labels):,} of text" if outcome.labels else ""
            self.message.setText(f"{excerpt(outcome.name, 60)}: {rows}, {columns} of numbers{labels}")
        else:
            self.message.setText(outcome.question if isinstance(outcome, AmbiguousError) else str(outcome))

    def accept(self) -> None:
        if self.table is not None:
            super().accept()

    def _show(self, glimpse: Glimpse | None, table: Table | None) -> None:
        if glimpse:
            self.source_view.show_model(SourceModel(glimpse, table))
            part = "" if glimpse.complete else f", first {_count(len(glimpse.rows), 'line')}"
            self._source_title.setText(("The sheet" if glimpse.sheets else "The file") + part)
        self.read_view.show_model(ReadModel(table))
        omissions = table.omissions if table else ()
        notes = [omission.describe() for omission in omissions[:_LISTED_OMISSIONS]]
        if len(omissions) > len(notes):
            notes.append(f"… and {len(omissions) - len(notes):,} more")
        self.omissions.setPlainText("\n".join(notes) or ("Nothing." if table else ""))
        self._pick(self.source_view, 0)

    def _offer(self, readings: tuple[tuple[str, ReadOptions], ...]) -> None:
        self._readings = readings
        for button, (label, _) in zip(self.answers, readings, strict=False):
            button.setText(label.replace("&", "&&"))
        for button in self.answers:
            button.setVisible(bool(readings))

    def _wait(self) -> None:
        self.table = None
        self.import_button.setEnabled(False)
        self.message.setText("Reading…")
        self._offer(())

    def _reread(self) -> None:
        self._wait()
        self.options_changed.emit(self.form.options())

    def _answer(self, index: int) -> None:
        self.form.set_options(self._readings[index][1])

    def _pick(self, other: LinedView, line: int) -> None:
        other.clearSelection()
        self._line = line
        self._hint.setText(f"Line {line:,}:" if line else "Select a line, then:")
        for button in self.markers.values():
            button.setEnabled(line > 0)

    def _mark(self, option: str) -> None:
        change: dict[str, Any] = {option: self._line}
        self.form.set_options(replace(self.form.options(), **change))
