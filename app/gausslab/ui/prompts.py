"""The questions that the window asks, and waits for."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

Answer = Literal["save", "discard", "cancel"]


def open_path(parent: QWidget, kinds: dict[str, str]) -> Path | None:
    filters = ";;".join(f"{name} ({patterns})" for name, patterns in kinds.items())
    chosen, _ = QFileDialog.getOpenFileName(parent, "Open", _folder(parent), filters)
    return Path(chosen) if chosen else None


def save_path(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """Its suffix is always one of `kinds`, so that a data file can never be saved over by mistake."""
    suffixes = {f"{kind} (*{suffix})": suffix for kind, suffix in kinds.items()}
    dialog = QFileDialog(parent, title, _folder(parent))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(name)
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if path is None:
        return None
    start_in(parent, path.parent)
    if path.suffix.lower() in kinds.values():
        return path
    path = path.with_name(path.name + suffixes[dialog.selectedNameFilter()])  # as for "v1.2"
    buttons = QMessageBox.StandardButton
    replace = (
        not path.exists() or _ask(parent, f"Replace {path.name}?", buttons.Yes | buttons.No) == buttons.Yes
    )
    return path if replace else None


def start_in(window: QWidget, folder: Path) -> None:
    """Where the window's next file dialog opens."""
    window.setProperty("folder", str(folder))


def _folder(window: QWidget) -> str:
    return str(window.property("folder") or "")


def png_scale(parent: QWidget, size: QSize) -> int | None:
    options = [
        f"{scale}×: {size.width() * scale:,} × {size.height() * scale:,} pixels" for scale in range(1, 7)
    ]
    chosen, accepted = QInputDialog.getItem(parent, "Export a figure", "Scale", options, 1, False)
    return options.index(chosen) + 1 if accepted else None


def about_unsaved(parent: QWidget, what: str) -> Answer:
    buttons = QMessageBox.StandardButton
    pressed = _ask(
        parent, f"Save {what} in a scenario file?", buttons.Save | buttons.Discard | buttons.Cancel
    )
    return "save" if pressed == buttons.Save else "discard" if pressed == buttons.Discard else "cancel"


def _ask(parent: QWidget, question: str, buttons: QMessageBox.StandardButton) -> int:
    box = QMessageBox(QMessageBox.Icon.Question, "GaussLab", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    pressed = box.exec()
    box.deleteLater()
    return pressed
