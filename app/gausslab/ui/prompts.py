"""The questions that the window asks, and waits for."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

Answer = Literal["save", "discard", "cancel"]


def open_path(parent: QWidget, kinds: dict[str, str]) -> Path | None:
    filters = ";;".join(f"{name} ({patterns})" for name, patterns in kinds.items())
    chosen, _ = QFileDialog.getOpenFileName(parent, "Open", "", filters)
    return Path(chosen) if chosen else None


def save_path(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """The dialog adds the suffix itself, so that it asks before replacing the file that will be written."""
    suffixes = {f"{kind} (*{suffix})": suffix for kind, suffix in kinds.items()}
    dialog = QFileDialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(name)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return path


def png_scale(parent: QWidget, size: QSize) -> int | None:
    options = [
        f"{scale}×: {size.width() * scale:,} × {size.height() * scale:,} pixels" for scale in range(1, 7)
    ]
    chosen, accepted = QInputDialog.getItem(parent, "Export a figure", "Scale", options, 1, False)
    return options.index(chosen) + 1 if accepted else None


def about_unsaved(parent: QWidget, what: str) -> Answer:
    buttons = QMessageBox.StandardButton
    box = QMessageBox(
        QMessageBox.Icon.Question, "GaussLab", f"Save {what} in a scenario file?", parent=parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
    pressed = box.exec()
    box.deleteLater()
    return "save" if pressed == buttons.Save else "discard" if pressed == buttons.Discard else "cancel"
