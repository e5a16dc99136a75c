"""A panel or a whole view as PNG, SVG or PDF, painted by the same code as the screen.

pyqtgraph's own SVG exporter fails on ordinary plots. The vector devices must have the screen's
resolution, or text and axes come out at the wrong scale.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRectF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QToolButton, QWidget

from gausslab.errors import InputError
from gausslab.files import EXPORTS, replacing
from gausslab.ui.exports.outlines import outlined
from gausslab.ui.plots.plot import Plot
from gausslab.ui.theme import look

SUFFIXES = (".png", ".svg", ".pdf")


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"A figure's name must end in {', '.join(SUFFIXES)}; {path.name} does not.")


def save_picture(widget: QWidget, path: Path, scale: float = 2) -> None:
    check_suffix(path)
    content = picture(widget, path.suffix.lower(), scale)
    with replacing(path, EXPORTS[path.suffix.lower()]) as file:
        file.write(content)


def picture(widget: QWidget, suffix: str, scale: float = 2) -> bytes:
    out = QBuffer()
    out.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        image(widget, scale).save(out, "PNG")  # type: ignore[call-overload]
    elif suffix == ".svg":
        svg = QSvgGenerator()
        svg.setOutputDevice(out)
        svg.setResolution(widget.logicalDpiX())
        svg.setSize(widget.size())
        svg.setViewBox(widget.rect())
        svg.setTitle("GaussLab")
        _paint(widget, svg)
        return outlined(bytes(out.data().data()))
    else:
        pdf = QPdfWriter(out)
        pdf.setCreator("GaussLab")
        pdf.setResolution(widget.logicalDpiX())
        size = QSizeF(widget.size()) * (72 / widget.logicalDpiX())
        pdf.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        _paint(widget, pdf)
    return bytes(out.data().data())


def image(widget: QWidget, scale: float = 2) -> QImage:
    canvas = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
    canvas.setDevicePixelRatio(scale)
    _paint(widget, canvas)
    canvas.setDevicePixelRatio(1)
    return canvas


def _paint(widget: QWidget, device: QPaintDevice) -> None:
    with _bare(widget), QPainter(device) as painter:
        painter.fillRect(QRectF(widget.rect()).adjusted(0, 0, 2, 2), look.colour("card"))
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)


@contextmanager
def _bare(widget: QWidget) -> Iterator[None]:
    """Without the buttons and readouts, which mean nothing on paper."""
    plots = widget.findChildren(Plot)
    buttons = [button for button in widget.findChildren(QToolButton) if button.isVisibleTo(widget)]
    for plot in plots:
        plot.highlight("", -1)
        plot.prepare_export(True)
    for button in buttons:
        button.hide()
    try:
        yield
    finally:
        for plot in plots:
            plot.prepare_export(False)
        for button in buttons:
            button.show()
