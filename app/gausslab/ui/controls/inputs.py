"""A drop-down list and a slider that suit a scrolling column of controls."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSlider, QStyle, QStyleOptionComboBox, QStylePainter

from gausslab.ui.widgets import describe, label

NOTCHES = 200


class Chooser(QComboBox):
    """The wheel scrolls the controls past it; it does not change the choice."""

    def __init__(self, name: str, help: str) -> None:
        super().__init__()
        describe(self, name, help)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        self.setMaxVisibleItems(20)
        self.view().setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def offer(self, options: dict[str, str], chosen: str) -> None:
        if [(self.itemData(i), self.itemText(i)) for i in range(self.count())] != list(options.items()):
            self.clear()
            for key, text in options.items():
                self.addItem(text, key)
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        self.setCurrentIndex(self.findData(chosen))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Long names often differ only at their end, which Qt would cut off."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        text = self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(
            text, self.view().textElideMode(), self.width() - 32
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def beside(caption: str, chooser: Chooser) -> QHBoxLayout:
    line = QHBoxLayout()
    line.setSpacing(8)
    line.addWidget(label(caption))
    line.addWidget(chooser, 1)
    return line


class Slider(QSlider):
    """It goes straight to where it is pressed."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, NOTCHES)
        self.setPageStep(NOTCHES // 10)
        self.left_at = 0  # where it stood before the last key

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.left_at = self.value()
        super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(round((event.position().x() - 8) / max(self.width() - 16, 1) * NOTCHES))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
