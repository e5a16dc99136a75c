"""A plot's legend. It sits above the plot, so it never covers data."""

from collections.abc import Iterator

from pyqtgraph.graphicsItems.ScatterPlotItem import drawSymbol
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gausslab.pages.drawing import Drawing, Kind, Style
from gausslab.ui.plots.items import pen_of, symbol_paint
from gausslab.ui.theme import look


class Legend(QWidget):
    """Marks that share a name share one entry, with their swatches laid over each other."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: dict[str, list[tuple[Kind, Style]]] = {}
        self.setFixedHeight(0)

    def display(self, drawing: Drawing | None) -> None:
        entries: dict[str, list[tuple[Kind, Style]]] = {}
        for mark in drawing.marks if drawing else ():
            if mark.name and mark.legend:
                entries.setdefault(mark.name, []).append((mark.kind, mark.style))
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleName("Legend: " + ", ".join(entries))
            self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(max((int(at.y()) + look.px(9) for _, at in self._places()), default=0))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        length = look.px(18)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(look.font(11.6))
            for name, at in self._places():
                for kind, style in self.entries[name]:
                    painter.save()
                    if kind == "line":
                        painter.setPen(pen_of(style.but(width=min(style.width, 3))))
                        painter.drawLine(at, at + QPointF(length, 0))
                    elif kind == "dots":
                        painter.translate(at + QPointF(length / 2, 0))
                        size = look.px(min(style.size, 10))
                        drawSymbol(painter, style.symbol, size, *symbol_paint(style, size))
                    else:
                        box = QRectF(at.x(), at.y() - length / 4, length, length / 2)
                        painter.fillRect(box, look.colour(style.colour, max(style.opacity, 0.15)))
                    painter.restore()
                painter.setPen(look.colour(style.colour if style.colour != "faint" else "muted"))
                painter.drawText(at + QPointF(length + 4, look.px(4)), name)

    def _places(self) -> Iterator[tuple[str, QPointF]]:
        """The left end of each swatch."""
        metrics, x, y = QFontMetricsF(look.font(11.6)), 0.0, look.px(8)
        for name in self.entries:
            width = look.px(18) + 4 + metrics.horizontalAdvance(name)
            if x and x + width > self.width():
                x, y = 0.0, y + look.px(16)
            yield name, QPointF(x, y)
            x += width + look.px(11)
