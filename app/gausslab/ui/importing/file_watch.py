"""Wakes the follower of a file when the system reports a change, so that an idle window need hardly look."""

from PySide6.QtCore import QFileSystemWatcher, QObject

from gausslab.tables.reading.live.sources import File

_SELDOM = 0.5  # seconds between the looks that remain, since reports do not cross network drives


class FileWatch(QFileSystemWatcher):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._file: File | None = None
        self._identity: int | None = None
        self.fileChanged.connect(self._wake)

    def watch(self, file: File | None, identity: int | None) -> None:
        """The system watches a file, not its name, so another `identity` under the name needs a new watch."""
        if file is self._file and identity == self._identity and self.files():
            return
        self._file, self._identity = file, identity
        if self.files():
            self.removePaths(self.files())
        if file and identity is not None and self.addPath(str(file.path)):
            file.interval = _SELDOM
            file.wake()  # for what came before the watch

    def _wake(self) -> None:
        if self._file:
            self._file.wake()
