"""The full derivations, in a window of their own so that the page stays in sight."""

from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QWidget

from gausslab.ui.teaching.prose import Prose
from gausslab.ui.teaching.text import derivations, parse
from gausslab.ui.theme import look
from gausslab.ui.widgets import card, column, label, scrolling


class DerivationsDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Derivations")
        self.resize(look.px(880), 620)
        self.list, self.heading, self.prose = QListWidget(), label(kind="headline", wrap=True), Prose()
        self.list.addItems([title for title, _ in derivations().values()])
        self.list.setAccessibleName("Derivations")
        self.list.setWordWrap(True)
        self.list.setSpacing(3)
        self.list.setFixedWidth(look.px(230))
        self.list.currentRowChanged.connect(self._display)
        self.prose.derivation_wanted.connect(self.turn_to)
        sheet, page = QWidget(), card()
        body = column(sheet, 18, 10)
        body.addWidget(self.heading)
        body.addWidget(self.prose)
        body.addStretch()
        self._area = scrolling(sheet, by_keys=True)
        column(page, 1).addWidget(self._area)
        layout = QHBoxLayout(self)
        layout.addWidget(self.list)
        layout.addWidget(page, 1)

    def turn_to(self, name: str) -> None:
        self.list.setCurrentRow(list(derivations()).index(name) if name in derivations() else 0)
        self.show()
        self.raise_()

    def _display(self, index: int) -> None:
        title, text = list(derivations().values())[index]
        self.heading.setText(title)
        self.prose.display(parse(text), {})
        self._area.verticalScrollBar().setValue(0)
