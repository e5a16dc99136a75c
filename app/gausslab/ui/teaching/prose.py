"""Shows blocks of text and formulas, and keeps their live numbers current."""

import re
from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from gausslab.ui.teaching.formula import Formula
from gausslab.ui.teaching.text import Block
from gausslab.ui.widgets import column, label

_LIST = (
    '<ul style="margin-left: 14px; -qt-list-indent: 0">',
    '<ol style="margin-left: 18px; -qt-list-indent: 0">',
)
_OPERATOR = re.compile(" ([=±]) ")


class Prose(QWidget):
    derivation_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[tuple[Block, QLabel | Formula]] = []
        self._body = column(self, spacing=7)

    def display(self, blocks: tuple[Block, ...], facts: Mapping[str, str]) -> None:
        if blocks != tuple(block for block, _ in self.parts):
            self.clear()
            self.parts = [(block, self._make(block)) for block in blocks]
            for _, widget in self.parts:
                self._body.addWidget(widget)
        for block, widget in self.parts:
            text = block.filled(facts)
            widget.setVisible(bool(text) or block.kind == "formula")
            if isinstance(widget, Formula):
                widget.set_words(text)
            elif block.kind == "html":
                text = (
                    _OPERATOR.sub("\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)
                    .replace("<ul>", _LIST[0])
                    .replace("<ol>", _LIST[1])
                )
                widget.setText(text.replace("<li>", '<li style="margin-bottom: 4px">'))
            else:
                widget.setText(text)

    def clear(self) -> None:
        for _, widget in self.parts:
            widget.hide()
            widget.deleteLater()
        self.parts = []

    def _make(self, block: Block) -> QLabel | Formula:
        if block.kind == "formula":
            return Formula(block.latex)
        widget = label(kind="section" if block.kind == "heading" else "", wrap=True)
        widget.setMinimumWidth(1)
        if block.kind == "heading":
            widget.setContentsMargins(0, 7, 0, 0)
        else:
            widget.setTextFormat(Qt.TextFormat.RichText)
            if "<a " in block.text:
                widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
            widget.linkActivated.connect(
                lambda link: self.derivation_wanted.emit(link.removeprefix("derivation:"))
            )
        return widget
