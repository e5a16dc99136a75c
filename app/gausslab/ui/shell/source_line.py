"""The part of the status bar that tells what is followed, or that the data's file has changed."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QWidget

from gausslab.files import Stamp, stamp
from gausslab.tables.reading.problems import excerpt
from gausslab.tables.table import Table
from gausslab.ui.session import Session
from gausslab.ui.shell.documents import Documents
from gausslab.ui.widgets import label, tool_button


class SourceLine(QWidget):
    def __init__(
        self, session: Session, documents: Documents, attempt: Callable[[Callable[[], object]], None]
    ) -> None:
        super().__init__()
        self._session, self._following = session, documents.following
        self._changed: Table | None = None  # the table on screen, if its file is no longer as it was read
        self._stamp: Stamp | None = None  # of the followed source, at the last look
        self._resting: Stamp | None = None  # the same, if it was so at the look before
        self.text, line = label(), QHBoxLayout(self)
        line.setContentsMargins(0, 0, 8, 0)
        line.addWidget(self.text)

        def add(text: str, help: str, command: Callable[[], None]) -> QToolButton:
            button = tool_button(text, text, help, lambda: attempt(command))
            button.setObjectName("overlay")
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)  # or the plots move
            line.addWidget(button)
            return button

        self._reload = add("Reload", "Read the file as it is now (Ctrl+R).", documents.reload)
        self._follow = add("Follow", "Take in rows as they are added (Ctrl+L).", self._following.follow_shown)
        self._stop = add("Stop", "Keep the data as they are now (Ctrl+L).", self._following.stop)
        self._following.changed.connect(self._sync)
        session.changed.connect(self._sync)
        documents.recovery.timer.timeout.connect(self.look_at_file)
        self._sync()

    def look_at_file(self) -> None:
        table = self._session.scenario.data
        origin = self._session.document.origin(table)
        changed = isinstance(origin.source, Path) and stamp(origin.source) not in (origin.stamp, None)
        self._changed = table if changed else None
        now = self._following.latest.stamp if self._following.latest else None
        self._resting, self._stamp = now if now == self._stamp else None, now
        self._sync()

    def _sync(self) -> None:
        following, table = self._following, self._session.scenario.data
        if self._changed is not table or following.source:
            self._changed = None
        changed = f"{excerpt(self._changed.name)} has changed." if self._changed else ""
        self.text.setText(self._describe() if following.source else changed)
        self._reload.setVisible(bool(changed))
        self._follow.setVisible(bool(changed) or following.paused)
        self._stop.setVisible(following.active)
        self.setVisible(bool(self.text.text()))

    def _describe(self) -> str:
        following, update = self._following, self._following.latest
        assert following.source
        name = excerpt(following.source.name)
        stopped = f"{name} is paused" if following.paused else f"{name} has ended"
        state = f"Following {name}" if following.active else stopped
        if update is None:
            return f"{state}: reading"
        resting = update.stamp == self._resting  # what passes with the next bytes would only flicker
        if not isinstance(update.outcome, Table):
            why = f". {excerpt(str(update.outcome), 70)}" if resting else ""
            return f"{state}: no rows" if update.ended else f"{state}: waiting for rows{why}"
        rows = len(update.outcome.lines)
        held = ", and an unfinished line" if resting and update.unfinished else ""
        hidden = following.table is not None and self._session.scenario.data is not following.table
        return f"{state}: {rows:,} row{'' if rows == 1 else 's'}{held}{' (not on screen)' * hidden}"
