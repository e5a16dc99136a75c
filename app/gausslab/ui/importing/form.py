"""The reading options as controls. Each stays on "Automatic", and shows what was found, until it is set."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from gausslab.tables.table import DECIMALS, FREE_LIST, ONE_COLUMN, SEPARATORS, Glimpse, ReadOptions

_ENCODINGS = {
    "UTF-8": "UTF-8",
    "UTF-16": "UTF-16",
    "Windows-1252": "Western (Windows-1252)",
    "Mac-Roman": "Western (Mac Roman)",
    "cp850": "Western (DOS 850)",
    "Windows-1250": "Central European (1250)",
    "Windows-1251": "Cyrillic (1251)",
    "Windows-1253": "Greek (1253)",
    "Windows-1254": "Turkish (1254)",
    "Windows-1255": "Hebrew (1255)",
    "Windows-1256": "Arabic (1256)",
    "Windows-1257": "Baltic (1257)",
    "cp874": "Thai (874)",
    "cp932": "Japanese (Shift JIS)",
    "GB18030": "Chinese (GB18030)",
    "cp950": "Chinese (Big5)",
    "cp949": "Korean (949)",
}
_SEPARATORS = {mark: word.title() for word, mark in SEPARATORS.items()} | {
    ":": "Colon",
    ONE_COLUMN: "None",
    FREE_LIST: "List of numbers",
}
_DIRECTIONS = {False: "Columns", True: "Rows"}
_DECIMALS = {mark: word.title() for word, mark in DECIMALS.items()}


def _automatic(understood: object) -> str:
    return "Automatic" if understood is None else f"Automatic: {understood}"


class Choice(QComboBox):
    def __init__(self, labels: Mapping[str, str] | Mapping[bool, str]) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(20)
        self.addItem(_automatic(None), None)
        for value, label in labels.items():
            self.addItem(label, value)
        self.changed = self.currentIndexChanged

    def option(self) -> str | bool | None:
        value: str | bool | None = self.currentData()
        return value

    def set_option(self, value: str | bool | None) -> None:
        if value is not None and self.findData(value) < 0:
            self.addItem(str(value), value)
        self.setCurrentIndex(0 if value is None else self.findData(value))

    def show_found(self, value: str | bool | None) -> None:
        words: dict[Any, str] = {**_SEPARATORS, **_DECIMALS, **_DIRECTIONS}
        self.setItemText(0, _automatic(words.get(value, "").lower() or value))


class Codes(QLineEdit):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(placeholderText="Automatic: −999 and the like")
        self.setToolTip(
            'Further numbers that stand for a gap, split by spaces. "none" keeps −999 and the like.'
        )
        self.textEdited.connect(self.changed)

    def option(self) -> str | None:
        return self.text().strip() or None

    def set_option(self, codes: str | None) -> None:
        self.setText(codes or "")

    def show_found(self, codes: str | None) -> None:
        """The codes that were met are listed with what was left out."""


class LineNumber(QSpinBox):
    """One below the lowest line stands for "Automatic"."""

    def __init__(self, lowest: int) -> None:
        super().__init__()
        self._found: int | None = None
        self.setRange(lowest - 1, 2_000_000_000)
        self.setKeyboardTracking(False)
        self.set_option(None)
        self.show_found(None)
        self.changed = self.valueChanged

    def option(self) -> int | None:
        return None if self.value() == self.minimum() else self.value()

    def set_option(self, line: int | None) -> None:
        self.setValue(self.minimum() if line is None else line)

    def show_found(self, line: int | None) -> None:
        self._found = line
        self.setSpecialValueText(_automatic("none" if line == 0 else line))

    def stepBy(self, steps: int) -> None:
        """From the line that was found, so that one step down trims one row."""
        if self.option() is None and self._found is not None:
            self.setValue(self._found + steps)
        else:
            super().stepBy(steps)

    def stepEnabled(self) -> QSpinBox.StepEnabledFlag:
        down = QSpinBox.StepEnabledFlag.StepDownEnabled
        return super().stepEnabled() | down if self._found else super().stepEnabled()


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self, glimpse: Glimpse, options: ReadOptions) -> None:
        super().__init__()
        text, array = glimpse.kind == "text", glimpse.kind == "array"
        rows: list[tuple[str, str, Choice | LineNumber | Codes, bool]] = [
            ("sheet", "&Sheet", Choice({name: name for name in glimpse.sheets}), bool(glimpse.sheets)),
            ("encoding", "&Encoding", Choice(_ENCODINGS), text),
            ("separator", "Se&parator", Choice(_SEPARATORS), text),
            ("decimal", "&Decimal mark", Choice(_DECIMALS), not array),
            ("header", "&Header line (0 for none)", LineNumber(0), not array),
            ("first_row", "&First row", LineNumber(1), True),
            ("last_row", "&Last row", LineNumber(1), True),
            ("transpose", "&Variables are in", Choice(_DIRECTIONS), True),
            ("missing_code", "&Missing-value codes", Codes(), True),
        ]
        self.fields = {name: field for name, _, field, _ in rows}
        self.set_options(options)
        layout = QFormLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(3)
        layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name, label, field, applies in rows:
            layout.addRow(label, field)
            layout.setRowVisible(field, applies)
            field.changed.connect(self._sheet_changed if name == "sheet" else self.changed)

    def options(self) -> ReadOptions:
        values: dict[str, Any] = {name: field.option() for name, field in self.fields.items()}
        return ReadOptions(**values)

    def set_options(self, options: ReadOptions) -> None:
        for name, value in asdict(options).items():
            with QSignalBlocker(self.fields[name]):
                self.fields[name].set_option(value)
        self.changed.emit()

    def show_found(self, understood: ReadOptions) -> None:
        for name, value in asdict(understood).items():
            field = self.fields[name]
            field.show_found(value if field.option() is None else None)

    def _sheet_changed(self) -> None:
        """One sheet's line numbers mean nothing in another."""
        self.set_options(ReadOptions(sheet=self.options().sheet))
