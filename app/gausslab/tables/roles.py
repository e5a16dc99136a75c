"""What a column's cells mean in the light of the other columns, and of what the user has said.

`observed` raises every `Question` about the column that it is given. `default_columns` raises the one about
the table: whether it is a frequency table. So whatever fits unnamed columns calls both, and whatever fits a
chosen column calls `observed`. `fittable` and `measurement_columns` never raise.
"""

import re
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from gausslab.core.arrays import Array
from gausslab.core.observations import Observations
from gausslab.errors import InputError
from gausslab.tables.companions import (
    Companions,
    are_shares,
    companions,
    label_observations,
    qualifier_signs,
)
from gausslab.tables.measurements import is_index
from gausslab.tables.names import uncertainty_kind
from gausslab.tables.table import Column, Labels, Table

NONE = "none"
_FLAGS = {
    "count": "--count",
    "uncertainty": "--uncertainty",
    "qualifier": "--qualifier",
    "upper_end": "--upper-end",
}


@dataclass(frozen=True)
class Roles:
    """Each text is "" to work it out from the table, "none" if there is none, or else a column's name."""

    count: str = ""
    uncertainty: str = ""
    qualifier: str = ""
    upper_end: str = ""
    detection_limit: float | None = None  # of non-detects that state none
    drop_bounds: bool = False
    total: float | None = None  # how many observations the counts stand for, if they are only shares


class Question(InputError):
    """Only the user can say. Each answer is a button's label and the fields of `Roles` that it sets.

    Without answers, the user must type a value for the field that `setting` names.
    """

    def __init__(
        self, message: str, setting: str, answers: tuple[tuple[str, dict[str, object]], ...] = ()
    ) -> None:
        super().__init__(message)
        self.setting, self.answers = setting, answers

    @property
    def question(self) -> str:
        """The message without the command line's flags."""
        return re.sub(r" \(--[^)]*\)", "", str(self))


def fittable(table: Table) -> tuple[str, ...]:
    """Every name that `observed` accepts: the columns of numbers, then labels that are ranges or bounds."""
    return (*(column.name for column in table.columns), *companions(table).ranges)


def default_columns(table: Table, roles: Roles) -> tuple[str, ...]:
    """The columns to fit when none is named, in the file's order.

    Raises Question if the table may be a frequency table, and InputError if it holds nothing but an index.
    """
    known = companions(table)
    given = {_given(table, roles, role) for role in _FLAGS}
    names = [name for name in fittable(table) if name not in given]
    if not roles.count and known.counted and not known.settled:
        raise _count_question(known)
    serving = {_companion(table, roles, role, name) for name in names for role in _FLAGS}
    serving |= {known.limits.get(name) for name in names}
    if known.counted and _companion(table, roles, "count", known.counted) == known.count:
        serving |= set(known.derived)
    binned = [name for name in known.ranges if _companion(table, roles, "count", name)]
    if roles.count and known.counted in binned:
        binned = [known.counted]
    elif roles.count and len(binned) > 1:
        binned = []
    chosen = [name for name in names if name not in serving and (name in binned or name not in known.ranges)]
    if not chosen:
        raise InputError(f"Every column of numbers in {table.name} describes another. Choose one (--column).")
    _refuse_mere_indexes(table, chosen)
    order = {name: place for place, name in enumerate(table.order)}
    return tuple(sorted(chosen, key=lambda name: order.get(name, 0)))


def observed(table: Table, name: str, roles: Roles) -> tuple[Column, tuple[str, ...]]:
    """The column with its roles applied, one observation a row, and sentences that say what was applied.

    A plain column of a plain table is returned itself. An uncertainty is above 0 wherever the observation
    is not missing. Raises Question if the column may be
    the values of a frequency table, or has non-detects without a limit.
    """
    column = _column(table, name)
    known = companions(table)
    if not roles.count and name == known.counted and not known.settled:
        raise _count_question(known)
    seen, notes = column.observations, list[str]()
    if other := _companion(table, roles, "upper_end", name):
        seen = _with_upper_ends(table, seen, name, other)
        notes.append(f"Each value lies between {name} and {other}.")
    if other := _companion(table, roles, "qualifier", name):
        seen = _qualified(table, seen, other)
        notes.append(f"{other} says which values are bounds.")
    if seen.high is not None:
        seen = (
            _without_bounds(seen, notes) if roles.drop_bounds else _limited(table, seen, name, roles, notes)
        )
    if roles.uncertainty == NONE and seen.uncertainty is not None:
        seen = replace(seen, uncertainty=None)
    elif other := _companion(table, roles, "uncertainty", name):
        divisor, relative = uncertainty_kind(table.named[other], column)
        stated = _exact(table, other) / divisor * (np.abs(seen.low) if relative else 1)
        seen = replace(seen, uncertainty=np.where(seen.missing, np.nan, stated))
        how = (f", divided by {divisor:g}" if divisor != 1 else "") + (
            ", times the value" if relative else ""
        )
        notes.append(f"Each value has the standard uncertainty in {other}{how}.")
    if seen.uncertainty is not None:
        seen = _with_sound_uncertainties(table, seen, other or name, bool(roles.uncertainty), notes)
    if other := _companion(table, roles, "count", name):
        if are_shares(table, other):
            seen = replace(seen, count=_shared_out(table, other, seen, roles.total))
            notes.append(f"The {seen.counted(~seen.missing):,} observations are shared out as {other} says.")
        else:
            seen = replace(seen, count=_counts(table, other, seen))
            notes.append(f"Each row counts as often as {other} says.")
    return column if seen is column.observations else replace(column, observations=seen), tuple(notes)


def settled_by(table: Table, names: tuple[str, ...]) -> dict[str, str]:
    """The roles that the user's choice of columns settles: nobody fits the times of a counter's log."""
    known = companions(table)
    return (
        {"count": known.count} if known.count and known.counted in names and known.count not in names else {}
    )


def may_have_bounds(table: Table, name: str, roles: Roles) -> bool:
    """Quickly, without applying the roles."""
    entry, pairs = table.named[name], companions(table).pairs
    beside = any(
        getattr(roles, role) not in ("", NONE) or name in pairs[role] for role in ("qualifier", "upper_end")
    )
    return beside or isinstance(entry, Labels) or entry.observations.high is not None


def lacks_a_total(table: Table, count: str) -> bool:
    """Whether the counts, which are those of the role `count`, are only shares."""
    name = count or companions(table).count
    return name in table.named and are_shares(table, name)


def lacks_a_limit(table: Table, name: str) -> bool:
    """Whether the column has a non-detect that does not state its limit."""
    seen = _column(table, name).observations
    return seen.high is not None and bool((np.isneginf(seen.low) & np.isnan(seen.high)).any())


def _column(table: Table, name: str) -> Column:
    entry = table.named.get(name)
    if isinstance(entry, Column):
        return entry
    if isinstance(entry, Labels) and name in companions(table).ranges:
        return Column(name, label_observations(entry, table.options.decimal))
    raise InputError(
        f'There is no column of numbers "{name}". Choose from {", ".join(fittable(table)[:20])}.'
    )


def _given(table: Table, roles: Roles, role: str) -> str | None:
    name: str = getattr(roles, role)
    if name not in ("", NONE) and name not in table.named:
        raise InputError(
            f'There is no column "{name}" ({_FLAGS[role]}). Choose from {", ".join([*table.named][:20])}.'
        )
    return None if name in ("", NONE) else name


def _companion(table: Table, roles: Roles, role: str, name: str) -> str | None:
    """The column that has the role for this one. One that the user named serves every other."""
    pairs: dict[str, str] = companions(table).pairs[role]
    if not getattr(roles, role):
        return pairs.get(name)
    given = _given(table, roles, role)
    return None if given == name else given


def _count_question(known: Companions) -> Question:
    values, count = known.counted, known.count
    return Question(
        f'The column "{count}" may say how often each value of "{values}" occurred (--count {count}), '
        "or be a measurement itself (--count none).",
        "count",
        ((f"A frequency table of {values}", {"count": count}), ("One observation a row", {"count": NONE})),
    )


def _refuse_mere_indexes(table: Table, chosen: list[str]) -> None:
    lost = [
        omission.column
        for omission in table.omissions
        if omission.column and omission.column not in table.named
    ]
    texts = [*(labels.name for labels in table.labels), *lost]
    if texts and all(is_index(table.named[name]) for name in chosen):
        raise InputError(
            f"{table.name} has no measurement: {chosen[0]} only numbers the rows, and {', '.join(texts[:5])} "
            "could not be read as numbers. To fit a column all the same, name it (--column)."
        )


def _exact(table: Table, name: str) -> Array:
    entry = table.named[name]
    if not isinstance(entry, Column):
        raise InputError(f'{name} holds text, such as "{entry.levels[0]}", where numbers are needed.')
    return entry.values


def _refuse_first(table: Table, wrong: NDArray[np.bool_], name: str, values: Array, rule: str) -> None:
    if wrong.any():
        row = int(np.argmax(wrong))
        cell = "has no number" if np.isnan(values[row]) else f"is {values[row]:.15g}"
        raise InputError(f"{name} {cell} in line {table.lines[row]}, but {rule}.")


def _counts(table: Table, name: str, seen: Observations) -> Array:
    """An empty cell is a count of 0, as in a tally."""
    counts = _exact(table, name)
    spoiled = [o for o in table.omissions if o.column == name and o.reason == "not a number"]
    wrong = (counts < 0) | (counts % 1 > 0) | (counts > 2**53)
    wrong |= np.isin(table.lines, [line for omission in spoiled for line in omission.lines])
    wrong |= np.isnan(counts) & ~_column(table, name).observations.missing
    _refuse_first(
        table,
        wrong & ~seen.missing,
        name,
        counts,
        "a count is a whole number from 0 up",
    )
    return np.where(wrong, 0.0, np.nan_to_num(counts))


def _shared_out(table: Table, name: str, seen: Observations, total: float | None) -> Array:
    if total is None:
        raise Question(
            f'The column "{name}" gives shares, not counts, and the intervals depend on how many '
            "observations there were. Give their number (--total), or use no counts (--count none).",
            "total",
        )
    shares = np.where(seen.missing, 0, np.nan_to_num(_exact(table, name)))
    _refuse_first(table, shares < 0, name, shares, "a share cannot be below 0")
    reached = np.cumsum(shares)  # rounding the running total keeps the sum
    return np.asarray(np.diff(np.round(reached / (reached[-1] or 1) * total), prepend=0))


def _with_sound_uncertainties(
    table: Table, seen: Observations, name: str, named: bool, notes: list[str]
) -> Observations:
    """Where only some values state an uncertainty, and the user did not ask for it, none is used."""
    stated = seen.uncertainty
    assert stated is not None
    lacking = np.isnan(stated) & ~seen.missing
    rule = "an uncertainty is a number above 0 (--uncertainty none ignores them)"
    _refuse_first(table, (stated <= 0) | (lacking & named), f"The uncertainty in {name}", stated, rule)
    if not lacking.any():
        return seen
    notes[:] = [note for note in notes if "standard uncertainty" not in note]
    notes.append(f"The uncertainties are not used, since line {table.lines[np.argmax(lacking)]} states none.")
    return replace(seen, uncertainty=None)


def _with_upper_ends(table: Table, seen: Observations, name: str, other: str) -> Observations:
    """An empty end is an open one."""
    low, ends = seen.low, _column(table, other).observations
    high = ends.low if ends.high is None else ends.high
    _refuse_first(table, high < low, other, high, f"an upper end cannot be below {name}")
    neither = np.isnan(low) & np.isnan(high)
    low, high = np.where(np.isnan(low), -np.inf, low), np.where(np.isnan(high), np.inf, high)
    low[neither] = high[neither] = np.nan
    return replace(seen, low=low, high=high)


def _qualified(table: Table, seen: Observations, name: str) -> Observations:
    signs = qualifier_signs(table.named[name])
    if signs is None:
        raise InputError(f"{name} cannot be the qualifier: it must hold marks such as <, > and U.")
    high = seen.low if seen.high is None else seen.high
    above = (signs > 0) & ~seen.missing
    return replace(seen, low=np.where(signs < 0, -np.inf, seen.low), high=np.where(above, np.inf, high))


def _without_bounds(seen: Observations, notes: list[str]) -> Observations:
    if dropped := int(np.count_nonzero(np.isnan(seen.values) & ~seen.missing)):
        notes.append(
            f"{dropped:,} {'bound or range is' if dropped == 1 else 'bounds or ranges are'} left out."
        )
    return replace(seen, low=seen.values, high=None)


def _limited(table: Table, seen: Observations, name: str, roles: Roles, notes: list[str]) -> Observations:
    """Gives each non-detect its limit."""
    assert seen.high is not None
    unlimited = np.isneginf(seen.low) & np.isnan(seen.high)
    if not unlimited.any():
        return seen
    high = seen.high
    if other := companions(table).limits.get(name):
        high = np.where(unlimited, _exact(table, other), high)
        notes.append(f"Each non-detect is below its limit in {other}.")
        unlimited &= np.isnan(high)
    if unlimited.any():
        if roles.detection_limit is None:
            raise Question(
                f"{name} has a non-detect without a limit in line {table.lines[np.argmax(unlimited)]}. "
                "Give the detection limit (--detection-limit), or leave out all bounds (--drop-bounds).",
                "detection_limit",
            )
        if not np.isfinite(roles.detection_limit):
            raise InputError("The detection limit must be a finite number.")
        high = np.where(unlimited, roles.detection_limit, high)
        notes.append(f"Non-detects without a limit are below {roles.detection_limit:.15g}.")
    return replace(seen, high=high)
