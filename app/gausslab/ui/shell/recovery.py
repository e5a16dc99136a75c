"""Keeps this window's recovery copies current, and finds those of windows that are gone."""

import secrets
import shutil
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from gausslab.errors import InputError
from gausslab.scenario.recovery import Copy, Keeper, copies_in
from gausslab.scenario.work import Work
from gausslab.ui.session import Session

_INTERVAL = 1500  # ms


def recovery_folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path("GaussLab", appauthor=False) / "recovery"


class Recovery(QObject):
    """Nothing is written until there is unsaved work. A window holds a lock for as long as it lives."""

    def __init__(self, parent: QObject, session: Session, folder: Path) -> None:
        super().__init__(parent)
        self._session, self._folder = session, folder
        self._keeper = Keeper(folder / f"window-{secrets.token_hex(8)}")
        self._lock = _lock_for(self._keeper.folder)
        self._writer = ThreadPoolExecutor(1, "gausslab-recovery")
        self._writing: Future[str] | None = None
        self._failure = ""
        self._rested = 0.0  # a long table that keeps growing would otherwise be written without a pause
        self.timer = QTimer(self, interval=_INTERVAL)  # it repeats, since a saved file can vanish at any time
        self.timer.timeout.connect(self.update)
        self.timer.start()

    def update(self) -> None:
        """Returns at once; a thread does the writing."""
        resting = self._session.arriving and time.monotonic() < self._rested
        if self.timer.isActive() and not resting and (self._writing is None or self._writing.done()):
            self._start(self._session.document.unsaved())

    def flush(self) -> bool:
        """Waits until the copies are current. False if they cannot be written."""
        if self.timer.isActive():
            self._start(self._session.document.unsaved())
            self._finish()
        return not self._failure

    def close(self, discard: bool = False) -> None:
        """Unless the user has let it go, the unsaved work stays for the next start."""
        if not self.timer.isActive():
            return
        self.timer.stop()
        self._start([] if discard else self._session.document.unsaved())
        self._finish()
        self._writer.shutdown()
        if self._lock.isLocked():
            _release(self._keeper.folder, self._lock)

    def left_behind(self) -> list[Copy]:
        """The copies of windows that are gone, newest first."""
        copies = []
        for folder in {path.with_suffix("") for path in self._folder.glob("window-*")}:
            lock = _lock_for(folder)
            if lock.tryLock(0):
                copies += copies_in(folder)
                _release(folder, lock)
        return sorted(copies, key=lambda copy: copy.written, reverse=True)

    def delete(self, copy: Copy) -> None:
        try:
            copy.path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot delete {copy.path}: {error.strerror}.") from None

    def _start(self, works: list[Work]) -> None:
        self._finish()
        if not self._keeper.holds(works):
            self._writing = self._writer.submit(self._write, works, self._session.paused_at())

    def _finish(self) -> None:
        writing, self._writing = self._writing, None
        if writing:
            failure = writing.result()
            if failure and not self._failure:
                self._session.told.emit(f"No recovery copy can be kept in {self._folder}. {failure}")
            self._failure = failure

    def _write(self, works: list[Work], paused_at: dict[str, int] | None) -> str:
        """Runs on the writer's thread. Gives the reason if it fails."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (self._lock.isLocked() or self._lock.tryLock(0)):
                return "The folder cannot be written."
            began = time.monotonic()
            self._keeper.keep(works, paused_at)
            self._rested = began + 10 * (time.monotonic() - began)
        except OSError as error:
            return f"{error.strerror}."
        except InputError as error:
            return str(error)
        return ""


def _lock_for(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the end of its process frees it, however old it is
    return lock


def _release(folder: Path, lock: QLockFile) -> None:
    if not copies_in(folder):
        shutil.rmtree(folder, ignore_errors=True)  # with any draft that a crash left
    lock.unlock()
