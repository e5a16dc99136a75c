"""Opening and saving: data, scenarios and lessons. A failure leaves the current work as it is."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QMimeData, QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from gausslab.assets import resource
from gausslab.errors import InputError
from gausslab.pages import edits
from gausslab.scenario import lessons, storage
from gausslab.scenario.clocks import LENGTHS
from gausslab.scenario.lessons import Lesson
from gausslab.scenario.scenario import Scenario
from gausslab.tables.examples import examples
from gausslab.tables.table import Table
from gausslab.ui import prompts
from gausslab.ui.controls.data import FILE, LOADED, SIMULATED
from gausslab.ui.importing.importer import FILE_FILTER, Importer
from gausslab.ui.session import Session
from gausslab.ui.shell.unsaved import Unsaved

_RECENT = 8
_OURS = f"*{storage.SUFFIX} *{lessons.SUFFIX}"


class Documents(QObject):
    """Its methods raise InputError for what the user can mend."""

    lesson_opened = Signal(object)  # or None, when something else takes its place
    noted = Signal(str)
    changed = Signal()  # the file, or whether there is unsaved work

    def __init__(self, window: QWidget, session: Session, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._session, self._settings = window, session, settings
        self.path: Path | None = None  # of the scenario
        self._stored: Table | None = None  # the data in that file
        self.unsaved, self.importer = Unsaved(), Importer(window)
        self._sources: WeakKeyDictionary[Table, Path | bytes] = WeakKeyDictionary()
        self._reading: Path | bytes = b""
        self.importer.loaded.connect(self._loaded)
        self.importer.failed.connect(session.told)
        session.changed.connect(self._watch)

    @property
    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(each) for each in stored if isinstance(each, str)] if isinstance(stored, list) else []

    def choose(self, preview: bool = False) -> None:
        kinds = {"Data, scenarios and lessons": f"{FILE_FILTER} {_OURS}", "All files": "*"}
        if path := prompts.open_path(self._window, kinds):
            self.open(path, preview)

    def open(self, path: Path, preview: bool = False) -> None:
        path = path.absolute()
        if path.suffix.lower() == storage.SUFFIX:
            self._open_scenario(path)
        elif path.suffix.lower() == lessons.SUFFIX:
            self.open_lesson(lessons.read_lesson(path))
            self._remember(path)
        else:
            self._read(path, preview)

    def take(self, mime: QMimeData) -> None:
        """What was dropped or pasted: a file, or cells."""
        files = [url.toLocalFile() for url in mime.urls() if url.isLocalFile()]
        if files:
            self.open(Path(files[0]))
        elif mime.text().strip():
            self._read(mime.text().encode("utf-8", "replace"))
        else:
            raise InputError("There is nothing to paste. Copy some cells or a file first.")

    def choose_source(self, key: str) -> None:
        if key == FILE:
            self.choose()
        elif key == SIMULATED:
            self._session.edit(
                lambda scenario: edits.with_table(scenario, None) if scenario.data else scenario
            )
        elif key == LOADED:
            last = self._session.with_data
            chosen = {name: getattr(last, name) for name in ("columns", "group", "excluded")}
            self._session.edit(lambda s: s if s.data else edits.with_table(s, last.data).but(**chosen))
        else:
            self._read(resource("examples", f"{key}.csv"))

    def reread(self) -> None:
        """Opens the preview on the current data's file."""
        table = self._session.scenario.data
        source = self._sources.get(table) if table else None
        if source is None or _is_scenario(source):
            raise InputError("Only data that came from a file or the clipboard can be read again.")
        self._read(source, preview=True)

    def open_lesson(self, lesson: Lesson) -> None:
        scenario = lesson.scenario()
        self._start_afresh()
        if scenario.data is not None:
            self._sources[scenario.data] = lesson.data_path
        aside = self.unsaved.describe(self._session.scenario)
        self.noted.emit(aside and f"Undo brings back {aside}.")
        self.unsaved.settle(scenario)
        self._session.open(scenario, dict.fromkeys(LENGTHS, 0), playing=not lesson.header.get("paused"))
        self.lesson_opened.emit(lesson)

    def new_sample(self) -> None:
        if any(getattr(self._session.scenario, name) for name in edits.POINTS):
            self.noted.emit("Undo brings back your edited points.")
        self._session.edit(edits.new_sample, replay=True)

    def reset(self) -> None:
        if self.may_discard(lambda held: held is self._session.scenario):
            self._start_afresh()
            self._session.edit(lambda scenario: Scenario(view=scenario.view), replay=True)

    def undo(self) -> None:
        self.unsaved.release(self._session.scenario)
        self._session.undo()

    def save(self, ask: bool = False, scenario: Scenario | None = None) -> bool:
        scenario = scenario or self._session.scenario
        # The file may hold the only copy of its data, so other data, or none, do not replace them unasked.
        path = None if ask or self._stored not in (None, scenario.data) else self.path
        if path is None:
            name = self.path.stem if self.path else "scenario"
            path = prompts.save_path(
                self._window, "Save the scenario", name, {"GaussLab scenario": storage.SUFFIX}
            )
            if path is None:
                return False
        storage.save(storage.Saved(scenario, self._session.paused_at()), path)
        if scenario is self._session.scenario:
            self.path, self._stored = path, scenario.data
        self.unsaved.settle(scenario)
        self._remember(path)
        self.noted.emit(f"Saved {path.name}.")
        self.changed.emit()
        return True

    def may_discard(self, which: Callable[[Scenario], bool] = lambda _: True) -> bool:
        """Asks about the unsaved work in `which` scenarios. False if the user would rather stay."""
        for held in filter(which, self.unsaved.scenarios):
            aside, what = held is not self._session.scenario, self.unsaved.describe(held)
            answer = (
                prompts.about_unsaved(self._window, what + " from earlier" * aside) if what else "discard"
            )
            if answer == "cancel" or (answer == "save" and not self.save(ask=aside, scenario=held)):
                return False
            self.unsaved.release(held)
        return True

    def table_code(self) -> str:
        """A Python expression for the current data."""
        table = self._session.scenario.data
        if table is None:
            return ""
        source = self._sources[table]
        if _is_scenario(source):
            return f"gausslab.load_scenario({str(source)!r}).data"
        if isinstance(source, Path) and source.parent == resource("examples"):
            source = source.read_bytes()  # whoever runs the code may not have this installation
        options = "".join(
            f", {name}={value!r}" for name, value in vars(table.options).items() if value is not None
        )
        return f"gausslab.read_table({source if isinstance(source, bytes) else str(source)!r}{options})"

    def _open_scenario(self, path: Path) -> None:
        saved = storage.load(path)
        if not self.may_discard():
            return
        self._start_afresh()
        self.path, self._stored = path, saved.scenario.data
        if saved.scenario.data is not None:
            self._sources[saved.scenario.data] = path
        self.unsaved.settle(saved.scenario)
        self._session.open(saved.scenario, saved.paused_at, playing=saved.paused_at is None)
        self._remember(path)
        if saved.numpy_version != np.__version__:
            self.noted.emit(f"It was saved with numpy {saved.numpy_version}, whose random draws may differ.")

    def _start_afresh(self) -> None:
        self.importer.cancel()
        self.path = self._stored = None
        self.lesson_opened.emit(None)

    def _read(self, source: Path | bytes, preview: bool = False) -> None:
        self._reading = source
        self.importer.open(source, preview=preview)

    def _loaded(self, table: Table) -> None:
        source, current = self._reading, self._session.scenario
        same = current.data is not None and self._sources.get(current.data) == source and not current.excluded
        try:
            if not same and not self.may_discard(lambda held: held.data is not None):
                return
        except InputError as error:
            self._session.told.emit(str(error))
            return
        if isinstance(source, bytes):
            self.unsaved.pasted.add(table)
        elif source.parent == resource("examples"):
            table = replace(table, name=next(each.title for each in examples() if each.id == source.stem))
        else:
            self._remember(source)
        self._sources[table] = source
        self._start_afresh()
        self._session.edit(lambda scenario: edits.with_table(scenario, table), replay=True)
        left_out = [omission.describe() for omission in table.omissions]
        more = f"; and {len(left_out) - 1} more, under Data, Estimates" if len(left_out) > 1 else ""
        self.noted.emit(
            f"Read {len(table.lines):,} rows: {table.options.describe()}. {''.join(left_out[:1])}{more}"
        )

    def _watch(self) -> None:
        self.unsaved.watch(self._session.scenario)
        self.changed.emit()

    def _remember(self, path: Path) -> None:
        prompts.start_in(self._window, path.parent)
        self._settings.setValue("recent", list(map(str, dict.fromkeys([path, *self.recent])))[:_RECENT])


def _is_scenario(source: Path | bytes) -> bool:
    return isinstance(source, Path) and source.suffix.lower() == storage.SUFFIX
