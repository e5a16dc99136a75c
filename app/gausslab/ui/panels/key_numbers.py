"""A key number. It paints itself, so a new value costs no layout, and a long one shrinks to fit."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from gausslab.ui.panels.content import KeyNumber
from gausslab.ui.theme import look
from gausslab.ui.widgets import describe

_LARGE = 20
_WIDEST_DIGITS = str.maketrans("123456789", "0" * 9)  # so that the size holds still while digits change


class KeyNumberCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.number, self._widest = KeyNumber("", ""), 0.0
        self.setFixedHeight(look.px(74))

    def display(self, number: KeyNumber, row: Sequence[KeyNumber]) -> None:
        """All the numbers of a row shrink together."""
        metrics = QFontMetricsF(look.font(_LARGE, bold=True))
        widest = max(metrics.horizontalAdvance(each.text.translate(_WIDEST_DIGITS)) for each in row)
        if (number, widest) != (self.number, self._widest):
            self.number, self._widest = number, widest
            describe(self, number.label, f"{number.label}: {number.text}. {number.detail}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        number, room = self.number, self.width() - 22
        with QPainter(self) as painter:
            for text, colour, size, least, baseline in (
                (number.label, "muted", 11.6, 9, 19),
                (number.text, number.colour, _LARGE, 10, 45),
                (number.detail, "muted", 11.6, 9, 64),
            ):
                font = look.font(size, bold=size == _LARGE)
                needed = self._widest if size == _LARGE else QFontMetricsF(font).horizontalAdvance(text)
                if needed > room:
                    font.setPixelSize(max(int(font.pixelSize() * room / needed), least))
                    text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room + 6)
                painter.setFont(font)
                painter.setPen(look.colour(colour))
                painter.drawText(QPointF(11, look.px(baseline)), text)
