"""Opens the window, and runs it until it closes."""

import gc
import os
import signal
import socket
import sys
from pathlib import Path

from PySide6.QtCore import QSettings, QSocketNotifier

from gausslab.errors import InputError
from gausslab.ui.application import application


def run_window(file: Path | None) -> None:
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise InputError(
            "There is no display to open the window on. See gausslab --help for what works without one."
        )
    gc.disable()  # collecting while modules load finds nothing; the worker takes it over
    qt = application()
    from gausslab.ui.shell.faults import report_fault
    from gausslab.ui.shell.window import Window

    window = Window(QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "GaussLab", "GaussLab"))
    sys.excepthook = lambda kind, error, traceback: report_fault(window, error)
    qt.aboutToQuit.connect(window.stop)
    window.show()
    gc.freeze()  # what exists now lives to the end, so collections need not visit it
    if file:
        window.open(file)
    # Python notices a signal only while it runs, and an idle window runs none; the socket wakes it.
    listener, speaker = socket.socketpair()
    with listener, speaker:
        speaker.setblocking(False)
        signal.set_wakeup_fd(speaker.fileno())
        QSocketNotifier(listener.fileno(), QSocketNotifier.Type.Read, window).activated.connect(
            lambda: listener.recv(64)
        )
        signal.signal(signal.SIGINT, lambda *_: window.close())
        qt.exec()
        signal.set_wakeup_fd(-1)
