"""The conditions in force, each a button that removes it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from gausslab.ui.theme import look
from gausslab.ui.widgets import column, menu_text, tool_button

_IN_A_LINE = 2


class Conditions(QWidget):
    removed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._layout, self._shown = column(self, spacing=3), tuple[str, ...]()
        self.hide()

    def display(self, conditions: tuple[str, ...]) -> None:
        if conditions == self._shown:
            return
        self._shown = conditions
        while item := self._layout.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for start in range(0, len(conditions), _IN_A_LINE):
            holder = QWidget()
            line = QHBoxLayout(holder)
            line.setContentsMargins(0, 0, 0, 0)
            for text in conditions[start : start + _IN_A_LINE]:
                line.addWidget(self._button(text))
            line.addStretch(1)
            self._layout.addWidget(holder)
        self.setVisible(bool(conditions))

    def _button(self, text: str) -> QToolButton:
        short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, look.px(170))
        help = f"Only rows where {text} are fitted. Click to remove the condition."
        button = tool_button(f"{menu_text(short)}  ×", text, help, partial(self.removed.emit, text))
        button.setObjectName("offer")
        return button
