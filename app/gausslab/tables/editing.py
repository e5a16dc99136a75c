"""A table with the user's edits laid over it. The table that was read never changes.

An edit names its row by a *key*: 0, 1, 2, … for the rows that were read, and −1, −2, … for those typed below
them. So a table that grows moves no edit to another row. A *place* is a row's index in the edited table.
"""

import threading
from collections import defaultdict
from dataclasses import dataclass, fields, replace
from weakref import WeakKeyDictionary

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.observations import Observations
from gausslab.errors import InputError
from gausslab.tables.cells import read_cell, read_label
from gausslab.tables.table import Column, Labels, Omission, Table

MAX_CELLS = 100_000
_KEPT = 3  # edited versions of a table: the window, the worker and a late frame may each be at another


@dataclass(frozen=True)
class Edits:
    """Each field is a setting of the scenario. Columns go by their new names."""

    renamed: tuple[tuple[str, str], ...] = ()
    added: tuple[tuple[str, str], ...] = ()
    units: tuple[tuple[str, str], ...] = ()
    cells: tuple[tuple[int, str, str], ...] = ()
    excluded_cells: tuple[tuple[int, str], ...] = ()


EDITS = tuple(field.name for field in fields(Edits))
_KNOWN: WeakKeyDictionary[Table, list[tuple[Edits, Table]]] = WeakKeyDictionary()
_LOCK = threading.Lock()


def empty_table() -> Table:
    """One column, x, with no rows: the table beneath a sheet that is typed."""
    return Table("Typed data", (Column("x", Observations(np.empty(0))),), np.empty(0, np.int32))


def place_of(table: Table, key: int) -> int:
    """`table` is the one that was read, here and in `key_of`."""
    return key if key >= 0 else len(table.lines) - key - 1


def key_of(table: Table, place: int) -> int:
    return place if place < len(table.lines) else len(table.lines) - place - 1


def continues(old: Table | None, new: Table | None) -> bool:
    """Whether `new` is `old`, or seems to be its file grown longer. Only what is on screen goes by this."""
    if old is None or new is None:
        return old is new
    return new is old or (new.name == old.name and len(new.lines) > len(old.lines))


def names_of(table: Table) -> tuple[str, ...]:
    return table.order or tuple(table.named)


def edited(table: Table, edits: Edits) -> Table:
    """Equal edits give the very same table, so fits of it stay cached. An excluded cell is missing in it."""
    if edits == Edits():
        return table
    with _LOCK:
        known = _KNOWN.setdefault(table, [])
        result = next((each for made_by, each in known if made_by == edits), None) or _apply(table, edits)
        known[:] = [(edits, result), *(entry for entry in known if entry[1] is not result)][:_KEPT]
    return result


def _apply(table: Table, edits: Edits) -> Table:
    entries = _entries(table, edits)
    typed = max(-min((key for key, _, _ in edits.cells), default=0), 0)
    lines = table.lines
    if typed:
        lines = np.r_[lines, lines.max(initial=0) + np.arange(1, typed + 1)].astype(np.int32)
    texts: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for key, name, text in (*edits.cells, *((key, name, "") for key, name in edits.excluded_cells)):
        if not -typed <= key < len(table.lines):
            raise InputError(f"An edited or excluded cell is beyond the {len(lines):,} rows of {table.name}.")
        texts[name][place_of(table, key)] = text
    units = dict(edits.units)
    if strays := sorted((texts.keys() | units.keys()) - entries.keys()):
        raise InputError(f"{table.name} has no column {strays[0][:40]!r} to edit.")
    columns = tuple(
        replace(each, observations=_numbers(each, len(lines), texts[name]), unit=units.get(name, each.unit))
        for name, each in entries.items()
        if isinstance(each, Column)
    )
    labels = tuple(
        _labels(each, len(lines), texts[name]) for name, each in entries.items() if isinstance(each, Labels)
    )
    omissions = tuple(each for each in _omissions(table, edits) if each.count)
    return replace(
        table, columns=columns, lines=lines, labels=labels, omissions=omissions, order=tuple(entries)
    )


def _entries(table: Table, edits: Edits) -> dict[str, Column | Labels]:
    """The renamed columns and the added ones, which have no rows yet."""
    new = dict(edits.renamed)
    if strays := sorted(new.keys() - table.named.keys()):
        raise InputError(f"{table.name} has no column {strays[0][:40]!r} to rename.")
    entries = [replace(table.named[name], name=new.get(name, name)) for name in names_of(table)]
    entries += [
        Labels(name, np.empty(0, np.int32), ()) if kind == "text" else Column(name, Observations(np.empty(0)))
        for name, kind in edits.added
    ]
    named: dict[str, Column | Labels] = {}
    for entry in entries:
        if not entry.name.strip():
            raise InputError("A column needs a name.")
        if named.setdefault(entry.name, entry) is not entry:
            raise InputError(f"There is already a column called {entry.name[:40]!r}.")
    return named


def _numbers(column: Column, size: int, texts: dict[int, str]) -> Observations:
    seen = column.observations
    if not texts and len(seen) == size:
        return seen
    places = list(texts)
    low, high, uncertainty = np.array([read_cell(text) for text in texts.values()]).reshape(-1, 3).T

    def written(old: Array | None, new: Array | float, fill: float = np.nan) -> Array:
        values = np.empty(size)
        kept = 0 if old is None else len(old)
        values[:kept], values[kept:] = () if old is None else old, fill
        values[places] = new
        return values

    result = Observations(
        written(seen.low, low), count=None if seen.count is None else written(seen.count, 1, 1)
    )
    if seen.high is not None or not np.array_equal(low, high, equal_nan=True):
        upper = written(seen.upper, high)
        result = result if np.array_equal(result.low, upper, equal_nan=True) else replace(result, high=upper)
    if seen.uncertainty is not None or not np.isnan(uncertainty).all():
        given = written(seen.uncertainty, uncertainty)
        result = result if np.isnan(given).all() else replace(result, uncertainty=given)
    return result


def _labels(labels: Labels, size: int, texts: dict[int, str]) -> Labels:
    if not texts and len(labels.codes) == size:
        return labels
    codes = np.full(size, -1, np.int32)
    codes[: len(labels.codes)] = labels.codes
    levels = {level: code for code, level in enumerate(labels.levels)}
    for place, text in sorted(texts.items()):
        level = read_label(text)
        codes[place] = levels.setdefault(level, len(levels)) if level else -1
    return Labels(labels.name, codes, tuple(levels))


def _omissions(table: Table, edits: Edits) -> list[Omission]:
    """A cell that has been corrected is no longer left out."""
    new, corrected = (
        dict(edits.renamed),
        {(n, int(table.lines[key])) for key, n, _ in edits.cells if key >= 0},
    )
    omissions = []
    for omission in table.omissions:
        name = omission.column and new.get(omission.column, omission.column)
        lines = tuple(line for line in omission.lines if (name, line) not in corrected)
        count = omission.count - len(omission.lines) + len(lines)
        omissions.append(replace(omission, column=name, lines=lines, count=count))
    return omissions
