"""Recovery copies: one window's unsaved work, as ordinary scenario files in a folder of its own."""

import re
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gausslab.scenario import storage
from gausslab.scenario.work import Work

_LARGE = 10**6  # cells; a larger table is written again only when the work changes, not for every setting


@dataclass(frozen=True)
class Copy:
    path: Path
    written: datetime

    @property
    def what(self) -> str:
        return self.path.stem.partition(" ")[2] or self.path.stem


def copies_in(folder: Path) -> list[Copy]:
    copies = []
    for path in folder.glob(f"*{storage.SUFFIX}"):
        with suppress(FileNotFoundError):  # another window has just recovered it
            copies.append(Copy(path, datetime.fromtimestamp(path.stat().st_mtime)))
    return copies


class Keeper:
    """Any thread may call it, but only one at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._kept: dict[Path, Work] = {}

    def holds(self, works: Sequence[Work]) -> bool:
        """Whether it has a copy of each of these, and of nothing else."""
        return len(works) == len(self._kept) and all(map(self._copy_of, works))

    def keep(self, works: Sequence[Work], paused_at: Mapping[str, int] | None = None) -> None:
        """An old copy goes only once all the new ones are whole. Raises InputError or OSError."""
        wanted = [self._copy_of(work) or self._write(work, paused_at) for work in works]
        for path in self._kept.keys() - wanted:
            path.unlink(missing_ok=True)
            del self._kept[path]

    def _copy_of(self, work: Work) -> Path | None:
        table = work.scenario.data
        large = table is not None and len(table.lines) * (len(table.columns) + len(table.labels)) > _LARGE
        for path, kept in self._kept.items():
            if kept.pieces == work.pieces and (large or kept.scenario == work.scenario) and path.exists():
                return path
        return None

    def _write(self, work: Work, paused_at: Mapping[str, int] | None) -> Path:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        what = " and ".join(work.kinds)
        if work.scenario.data and "pasted data" not in work.kinds:
            what += f" ({work.scenario.data.name[:30]})"
        name = re.sub(r"[^\w ().,-]", "_", what)
        path = self.folder / f"{secrets.token_hex(4)} {name}{storage.SUFFIX}"
        storage.save(storage.Saved(work.scenario, None if work.earlier else paused_at), path)
        self._kept[path] = work
        path.chmod(0o600)
        return path
