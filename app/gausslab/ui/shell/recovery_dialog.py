"""Offers the work that earlier windows left unsaved."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QWidget

from gausslab.scenario.recovery import Copy
from gausslab.ui import prompts
from gausslab.ui.widgets import column, label


class RecoveryDialog(QDialog):
    """Closing it keeps every copy. One is deleted only by Discard, and after a second question."""

    def __init__(self, parent: QWidget, copies: list[Copy], delete: Callable[[Copy], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Recover unsaved work")
        self._copies, self._delete = list(copies), delete
        self.list = QListWidget()
        self.list.setAccessibleName("Unsaved work")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.addItems(
            [f"{copy.written:%Y-%m-%d %H:%M:%S}   {copy.what[:1].upper()}{copy.what[1:]}" for copy in copies]
        )
        self.list.setCurrentRow(0)
        self.list.itemDoubleClicked.connect(self.accept)
        box, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        self.recover = box.addButton("&Recover", roles.AcceptRole)
        self.later = box.addButton("&Later", roles.RejectRole)
        self.discard = box.addButton("Discard…", roles.ResetRole)
        self.recover.setObjectName("primary")
        self.discard.setAutoDefault(False)
        self.discard.clicked.connect(self._discard)
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        page = column(self, 16, 10)
        page.addWidget(label("GaussLab ended before this work was saved.", wrap=True))
        page.addWidget(self.list, 1)
        page.addWidget(
            label("Whatever you leave stays under File → Recover unsaved work.", "quiet", wrap=True)
        )
        page.addWidget(box)
        self.recover.setDefault(True)
        self.resize(520, 250)

    def choose(self) -> Copy | None:
        """Waits for the answer."""
        chosen = self._copies[self.list.currentRow()] if self.exec() else None
        self.deleteLater()
        return chosen

    def _discard(self) -> None:
        row = self.list.currentRow()
        if prompts.may_delete(self, self._copies[row].what):
            self._delete(self._copies.pop(row))
            self.list.takeItem(row)
            if not self._copies:
                self.reject()
