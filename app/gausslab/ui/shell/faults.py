"""Unexpected errors: a log in the platform's usual place, and a dialog with details to copy."""

import logging
import platform
import traceback
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import pyqtgraph
import PySide6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from gausslab.core.versions import LIBRARY_VERSIONS
from gausslab.version import __version__


def versions() -> str:
    libraries = {"PySide6 and Qt": PySide6.__version__, "pyqtgraph": pyqtgraph.__version__} | LIBRARY_VERSIONS
    lines = [f"GaussLab {__version__}", f"Python {platform.python_version()} on {platform.platform()}"]
    return "\n".join(lines + [f"{name} {version}" for name, version in libraries.items()])


def log_path() -> Path:
    from platformdirs import user_log_path

    return user_log_path("GaussLab", appauthor=False) / "gausslab.log"


def report_fault(parent: QWidget, error: BaseException) -> None:
    """The window carries on. While one dialog is open, further errors go only to the log."""
    details = "".join(traceback.format_exception(error)) + "\n" + versions()
    logged = ""
    with suppress(OSError):  # a log that cannot be written must not hide the error itself
        _log(details)
        logged = f" The details are also in {log_path()}."
    if any(box.isVisible() for box in parent.findChildren(QMessageBox, "fault")):
        return
    box = QMessageBox(QMessageBox.Icon.Warning, "GaussLab", "", QMessageBox.StandardButton.Close, parent)
    box.setObjectName("fault")
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(
        f"Something went wrong inside GaussLab: {error!r:.200}\n\n"
        f"Your work is still here, and can be saved.{logged}"
    )
    box.setDetailedText(details)
    box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole).clicked.connect(
        lambda: QApplication.clipboard().setText(details)
    )
    box.open()


def _log(details: str) -> None:
    log_path().parent.mkdir(parents=True, exist_ok=True)
    with closing(RotatingFileHandler(log_path(), maxBytes=10**6, backupCount=1, encoding="utf-8")) as handler:
        handler.setFormatter(logging.Formatter("%(asctime)s\n%(message)s\n"))
        handler.handle(logging.makeLogRecord({"msg": details}))
