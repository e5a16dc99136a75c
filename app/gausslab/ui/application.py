"""Starts Qt."""

import os
import sys

from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication


def application(platform: str | None = None) -> QApplication:
    """The running one, or a new one on this Qt platform."""
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    previous = qInstallMessageHandler(_on_start_message)
    created = QApplication(["gausslab", *(["-platform", platform] if platform else [])])
    qInstallMessageHandler(previous)
    created.setApplicationName("GaussLab")
    created.setDesktopFileName("gausslab")
    return created


def _on_start_message(kind: QtMsgType, context: object, message: str) -> None:
    """Qt aborts if it cannot reach a display. This says so in a line instead."""
    if kind == QtMsgType.QtFatalMsg:
        print(
            "gausslab: Cannot open the window: the display does not answer, or Qt's system libraries"
            " (such as libxcb-cursor0) are missing.",
            file=sys.stderr,
            flush=True,
        )
        os._exit(2)
