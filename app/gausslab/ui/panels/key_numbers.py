"""A key number. It paints itself, so a new value costs no layout, and a long one shrinks to fit."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame

from gausslab.ui.panels.content import KeyNumber
from gausslab.ui.theme import look
from gausslab.ui.widgets import describe


class KeyNumberCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.number = KeyNumber("", "")
        self.setFixedHeight(look.px(74))

    def display(self, number: KeyNumber) -> None:
        if number != self.number:
            self.number = number
            describe(self, number.label, f"{number.label}: {number.text}. {number.detail}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        number, room = self.number, self.width() - 22
        with QPainter(self) as painter:
            for text, colour, size, least, baseline in (
                (number.label, "muted", 11.6, 9, 19),
                (number.text, number.colour, 21, 10, 45),
                (number.detail, "muted", 11.6, 9, 64),
            ):
                font = look.font(size, bold=size > 20)
                needed = QFontMetricsF(font).horizontalAdvance(text)
                if needed > room:
                    font.setPixelSize(max(int(font.pixelSize() * room / needed), least))
                    text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room + 6)
                painter.setFont(font)
                painter.setPen(look.colour(colour))
                painter.drawText(QPointF(11, look.px(baseline)), text)
