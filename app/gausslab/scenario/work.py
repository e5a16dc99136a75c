"""The user's work: what no other setting, and no data file, could bring back."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from weakref import ref

from gausslab.files import Stamp
from gausslab.scenario.scenario import SETTINGS, Scenario
from gausslab.tables.table import AUTOMATIC, ReadOptions, Table


@dataclass(frozen=True)
class Origin:
    """Where a table was read from."""

    source: Path | bytes | None = None  # a data file or pasted cells; None if it came in a scenario
    chosen: ReadOptions = AUTOMATIC  # only what the user set, not what was worked out
    stamp: Stamp | None = None  # of the file, when it was read


class Piece(NamedTuple):
    """One setting's worth of work, or a table. Remembering a piece keeps no table in memory."""

    name: str  # the scenario's field
    kind: str  # what to call it
    table: ref[Table] | None  # the one that it belongs to, if any
    value: object


@dataclass(frozen=True)
class Work:
    """Some pieces, and a scenario that holds them."""

    scenario: Scenario
    pieces: tuple[Piece, ...]
    earlier: bool = False  # it has been set aside, and is not on screen

    @property
    def kinds(self) -> list[str]:
        return sorted({piece.kind for piece in self.pieces})

    def describe(self) -> str:
        *others, last = self.kinds
        listed = f"{', '.join(others)} and {'your ' * (len(others) == 1)}{last}" if others else last
        return f"your {listed}{' from earlier' * self.earlier}"


def pieces_of(scenario: Scenario, origin: Origin) -> tuple[Piece, ...]:
    """`origin` is that of the scenario's data."""
    table = ref(scenario.data) if scenario.data else None
    pieces = [
        Piece(name, setting.work, table if setting.reset_by else None, getattr(scenario, name))
        for name, setting in SETTINGS.items()
        if setting.work and getattr(scenario, name) != setting.default
    ]
    if scenario.data and len(scenario.data.lines) and not isinstance(origin.source, Path):
        pieces.append(Piece("data", "data" if origin.source is None else "pasted data", table, None))
    return tuple(pieces)


def builds_on(old: object, new: object) -> bool:
    """False if an edit has cut a list short or reshaped it, as a drag does once N or D has changed."""
    if not (isinstance(old, tuple) and isinstance(new, tuple)):
        return True
    old_widths, new_widths = ({len(row) for row in rows if isinstance(row, tuple)} for rows in (old, new))
    return len(new) >= len(old) - 1 and (not old_widths or not old_widths.isdisjoint(new_widths))
