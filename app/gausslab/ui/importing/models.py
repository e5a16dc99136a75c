"""The two grids of the preview: the file's lines as they stand, and the table as it was read."""

import math

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette

from gausslab.core.observations import Observations
from gausslab.tables.table import FREE_LIST, Column, Glimpse, Labels, Table

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_END_ROWS = 500  # shown at each end of a long table


def _tint(role: QPalette.ColorRole, opacity: float) -> QColor:
    colour = QGuiApplication.palette().color(role)
    colour.setAlphaF(opacity)
    return colour


def _spelled(seen: Observations, row: int) -> str:
    def full(value: float) -> str:
        return repr(float(value)).removesuffix(".0")

    low = seen.low[row]
    high = low if seen.high is None else seen.high[row]
    if math.isnan(low):
        return ""
    if math.isinf(low):
        return "not detected" if math.isnan(high) else f"< {full(high)}"
    if low != high:
        return f"> {full(low)}" if math.isinf(high) else f"{full(low)} to {full(high)}"
    if seen.uncertainty is None or math.isnan(seen.uncertainty[row]):
        return full(low)
    return f"{full(low)} ± {full(seen.uncertainty[row])}"


class LinedModel(QAbstractTableModel):
    """Rows headed by their line in the file; 0 stands for rows that are not shown."""

    def __init__(self, lines: list[int], width: int) -> None:
        super().__init__()
        self.lines, self._width = lines, width

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self._width

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if role != Role.DisplayRole:
            return None
        return self.title(section) if orientation == Qt.Orientation.Horizontal else self.lines[section] or "…"

    def title(self, column: int) -> str:
        return ""


class SourceModel(LinedModel):
    """The header is marked, and lines that gave no row are faint."""

    def __init__(self, glimpse: Glimpse, table: Table | None) -> None:
        self._rows = glimpse.rows
        super().__init__(list(range(1, len(self._rows) + 1)), max(map(len, self._rows), default=0))
        if table and (table.options.transpose or table.options.separator == FREE_LIST):
            table = None  # its rows are not the file's lines
        self._header = table.options.header if table else None
        self._used = set(table.lines[: len(self._rows)].tolist() if table else self.lines)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        line, cells = self.lines[index.row()], self._rows[index.row()]
        if role == Role.DisplayRole and index.column() < len(cells):
            return cells[index.column()].replace("\t", " → ")
        if line == self._header:
            return _tint(QPalette.ColorRole.Highlight, 0.2) if role == Role.BackgroundRole else None
        if role == Role.ForegroundRole and line not in self._used:
            return _tint(QPalette.ColorRole.Text, 0.5)
        return None


class ReadModel(LinedModel):
    """Label columns come first. Numbers are shown in full, always with a decimal point."""

    def __init__(self, table: Table | None) -> None:
        self._columns: tuple[Labels | Column, ...] = (*table.labels, *table.columns) if table else ()
        lines = table.lines if table else np.empty(0, np.int32)
        self._rows: list[int | None] = [*range(min(len(lines), 2 * _END_ROWS))]
        if len(lines) > 2 * _END_ROWS:
            self._rows[_END_ROWS:] = [None, *range(len(lines) - _END_ROWS, len(lines))]
        super().__init__([0 if row is None else int(lines[row]) for row in self._rows], len(self._columns))

    def title(self, column: int) -> str:
        shown = self._columns[column]
        unit = shown.unit if isinstance(shown, Column) else "text"
        return shown.name if not unit or f"({unit})" in shown.name else f"{shown.name} ({unit})"

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        column, row = self._columns[index.column()], self._rows[index.row()]
        if role == Role.TextAlignmentRole and isinstance(column, Column):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role not in (Role.DisplayRole, Role.ForegroundRole):
            return None
        if row is None:
            text = "…"
        elif isinstance(column, Column):
            text = _spelled(column.observations, row)
        else:
            text = column.levels[column.codes[row]] if column.codes[row] >= 0 else ""
        if role == Role.DisplayRole:
            return text or "missing"
        return None if text else _tint(QPalette.ColorRole.Text, 0.5)
