"""The files that all windows remember: the recent ones, and those read as data, which no export replaces."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings

from gausslab.errors import InputError

_MOST = {"recent": 8, "data_files": 1_000}


class KnownFiles:
    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    @property
    def recent(self) -> list[Path]:
        return self._paths("recent")

    def add_recent(self, path: Path) -> None:
        self._add("recent", path)

    def add_data(self, path: Path) -> None:
        self._add("data_files", Path(os.path.realpath(path)))

    def refuse_data(self, path: Path) -> None:
        """Raises InputError if the file has been read as data, under any spelling or through a link."""
        name = Path(os.path.realpath(path)).name.casefold()
        for known in self._paths("data_files"):
            with suppress(OSError):
                # The names first, since asking after a file on a lost network drive can take minutes.
                if known.name.casefold() == name and known.samefile(path):
                    raise InputError(
                        f"{path.name} has been opened as data, so it stays as it is. Choose another name."
                    )

    def _paths(self, key: str) -> list[Path]:
        self._settings.sync()  # with what other windows have added
        stored = self._settings.value(key, [], list)
        return [Path(each) for each in stored if isinstance(each, str)] if isinstance(stored, list) else []

    def _add(self, key: str, path: Path) -> None:
        self._settings.setValue(key, list(map(str, dict.fromkeys([path, *self._paths(key)])))[: _MOST[key]])
        self._settings.sync()
