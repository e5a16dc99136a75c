"""Which columns describe others, by their names and cells: counts, uncertainties, qualifiers and ends."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from gausslab.core.observations import Observations
from gausslab.tables.names import (
    COVERAGE,
    UNCERTAINTIES,
    is_axis,
    is_bare_error,
    is_censored,
    is_class,
    is_count,
    is_derived,
    is_flag,
    is_frequency,
    is_limit,
    is_period,
    is_result,
    is_retained,
    key_of,
    unit_of,
)
from gausslab.tables.reading.numerals import Form
from gausslab.tables.reading.statements import Says, is_undetected, stated
from gausslab.tables.reading.words import any_statement, gap_reason
from gausslab.tables.table import Column, Labels, Table

_ENDS = (
    ("lower", "upper"),
    ("low", "high"),
    ("left", "right"),
    ("from", "to"),
    ("start", "end"),
    ("min", "max"),
)
_END_WORDS = {"", "bound", "limit", "end", "edge", "bin", "class", "boundary", "interval"}
_BELOW = re.compile(r"[<≤]=?|UJ?|LT|less than", re.I)
_ABOVE = re.compile(r"[>≥]=?|GT|greater than", re.I)
_NEITHER = re.compile(r"=|[BDEHJ]{1,2}[-+]?|-|detect(?:ed)?|no|false|n|f", re.I)


@dataclass(frozen=True)
class Companions:
    pairs: dict[str, dict[str, str]]  # by role: for each column, the one that has that role for it
    limits: dict[str, str]  # for each column with non-detects, the one that holds their limits
    ranges: tuple[str, ...]  # the labels that are all ranges, bounds or numbers
    counted: str = ""  # the values of what may be a frequency table
    count: str = ""  # and its counts
    settled: bool = False  # whether it certainly is one
    derived: tuple[str, ...] = ()  # its percentages, running totals and the like

    @property
    def serving(self) -> set[str]:
        """The columns that describe another, or may."""
        paired = {name for pairs in (*self.pairs.values(), self.limits) for name in pairs.values()}
        return paired | {self.count, *self.derived}


_KNOWN: WeakKeyDictionary[Table, Companions] = WeakKeyDictionary()


def companions(table: Table) -> Companions:
    """Worked out once for each table."""
    if table not in _KNOWN:
        with np.errstate(over="ignore", invalid="ignore"):
            _KNOWN[table] = _work_out(table)
    return _KNOWN[table]


def label_observations(labels: Labels, decimal: str | None) -> Observations:
    """What the labels say as ranges, bounds and numbers. One that says nothing is missing."""
    says = np.zeros(len(labels.levels) + 1, np.int8)
    numbers = np.full((2, len(says)), np.nan)
    grouped = Form.POINT_OR_GROUP if decimal == "," else Form.COMMA_OR_GROUP
    for level, text in enumerate(labels.levels):
        if statement := any_statement(text):
            says[level] = statement.says
            numbers[:, level] = [round(v * 1000) if form is grouped else v for v, form in statement[1:]]
        elif is_undetected(text):
            says[level] = Says.UNDETECTED
    numbers[:, (says == Says.BETWEEN) & (numbers[0] > numbers[1])] = np.nan
    return stated(says, numbers[0], numbers[1])[labels.codes.astype(np.int64)]


def qualifier_signs(entry: Column | Labels) -> NDArray[np.int8] | None:
    """For each row −1 for "below", 1 for "above", or else 0. `None` if the column holds no such marks."""
    if isinstance(entry, Column):
        return (
            -(entry.values == 1).astype(np.int8)
            if np.isin(entry.values[~np.isnan(entry.values)], (0, 1)).all()
            else None
        )
    signs = [_sign(level) for level in entry.levels]
    return np.array([*signs, 0], np.int8)[entry.codes] if any(signs) or len(signs) < 10 else None


def _sign(text: str) -> int:
    below = _BELOW.fullmatch(text) or is_undetected(text) or text.lower() in ("true", "yes", "y")
    return -1 if below else int(bool(_ABOVE.fullmatch(text)))


def _work_out(table: Table) -> Companions:
    ranges = tuple(labels.name for labels in table.labels if _are_ranges(labels))
    keys = {key_of(column.name): column.name for column in reversed(table.columns)}
    counts = [c.name for c in table.columns if (is_frequency(c.name) or is_count(c.name)) and _are_counts(c)]
    has_classes = ranges or any(c.observations.high is not None for c in table.columns)
    shares = [c.name for c in table.columns if has_classes and not counts and _may_be_shares(c)]
    ends = _upper_ends(table, keys, bool(counts))
    pairs = {"upper_end": ends, "uncertainty": _uncertainties(table, keys), "count": {}}
    limits = _limits(table, keys)
    pairs["qualifier"] = _qualifiers(table, keys, {*limits.values(), *pairs["uncertainty"].values()})
    for name in pairs["qualifier"]:
        limits |= _limits(table, keys, name)
    plain = Companions(pairs, limits, ranges)
    if not (counts or shares) or len(table.lines) < 3:
        return plain
    count = max(counts or shares, key=lambda name: (not are_shares(table, name), bool(is_frequency(name))))
    derived = tuple(
        c.name
        for c in table.columns
        if is_derived(c.name) or c.name in shares or (c.name in counts and "%" in c.name)
    )
    others = [
        c for c in table.columns if c.name not in (count, *derived, *ends.values()) and not _numbers_rows(c)
    ]
    stating = [column.name for column in others if column.observations.high is not None]
    bins = [name for name in (*ranges, *stating) if not is_period(name) and _are_bins(table, name)]
    bins += ends
    if len(bins) == 1 and all(column.name in bins for column in others):
        values, settled = bins[0], True
    elif counts and len(others) == 1 and not is_axis(others[0].name) and _are_classes(others[0], table):
        # A frequency beside a measured quantity may also be in hertz.
        values = others[0].name
        settled = bool(is_class(values) or (is_frequency(count) and _is_humped(table.named[count])))
    else:
        return plain
    if settled:
        pairs["count"][values] = count
    return Companions(pairs, limits, ranges, values, count, settled, derived)


def _are_ranges(labels: Labels) -> bool:
    levels = labels.levels[:: len(labels.levels) // 200 + 1]
    return all(any_statement(text) or gap_reason(text) for text in levels) and any(map(any_statement, levels))


def _are_counts(column: Column) -> bool:
    values = column.values[~np.isnan(column.values)]
    hertz = "hz" in f"{column.name} {column.unit}".lower()
    return not hertz and column.observations.high is None and bool(((values >= 0) & (values % 1 == 0)).all())


def are_shares(table: Table, name: str) -> bool:
    """Whether a column that weights the rows says so by percentages, masses or the like.

    A few fractions among whole numbers are taken for typing errors.
    """
    entry = table.named[name]
    if not isinstance(entry, Column):
        return False
    if "%" in f"{name}{entry.unit}" or (entry.values % 1 > 0).sum() > max(len(table.lines) / 4, 1):
        return True
    return _may_be_shares(entry) and not is_frequency(name)


def _may_be_shares(column: Column) -> bool:
    values = column.values[~np.isnan(column.values)]
    if column.observations.high is not None or (values < 0).any() or key_of(column.name).startswith("cum"):
        return False
    named = "%" in f"{column.name}{column.unit}" or is_derived(column.name) or is_frequency(column.name)
    whole = min(abs(values.sum() - 1), abs(values.sum() / 100 - 1)) < 0.03
    return bool((named and whole) or is_retained(column.name))


def _numbers_rows(column: Column) -> bool:
    return bool(re.fullmatch(r"row ?names?|unnamed.*|column 1|#|no|nr", key_of(column.name)))


def _are_bins(table: Table, name: str) -> bool:
    """Classes that do not overlap and leave little between them, and are not years."""
    entry = table.named[name]
    if isinstance(entry, Column):
        seen = entry.observations
    else:
        each_once = np.arange(min(len(entry.levels), 10_000), dtype=np.int32)
        seen = label_observations(Labels(name, each_once, entry.levels[:10_000]), table.options.decimal)
    if seen.high is None:
        return False
    order = np.argsort(seen.low)[: np.count_nonzero(~seen.missing)]
    low, high = seen.low[order], seen.high[order]
    between = low[1:] - high[:-1]
    if np.count_nonzero(np.isfinite(low) & np.isfinite(high) & (low < high)) * 3 < len(low):
        return False
    years = (
        low[0] >= 1800
        and high[-1] <= 2100
        and not is_class(name)
        and (low % 1 == 0).all()
        and (between == 1).all()
    )
    return bool(
        between.size and (between >= 0).all() and np.median(between) <= np.median(high - low) and not years
    )


def _are_classes(column: Column, table: Table) -> bool:
    """Distinct values in order, or so in each group. A label for every row, such as a date, means a log."""
    values = column.values[~np.isnan(column.values)]
    if len(values) < 3 or any(len(labels.levels) * 3 > len(table.lines) for labels in table.labels):
        return False
    groups = max((len(labels.levels) for labels in table.labels), default=1)
    steps = np.diff(values)
    return bool(min(np.count_nonzero(steps <= 0), np.count_nonzero(steps >= 0)) < groups)


def _is_humped(count: Column | Labels) -> bool:
    """Unlike a measured frequency, which rises or falls with its cause or hardly varies."""
    assert isinstance(count, Column)
    counts = np.nan_to_num(count.values)
    return bool(max(counts[0], counts[-1]) * 2 <= counts.max())


def _upper_ends(table: Table, keys: dict[str, str], counted: bool) -> dict[str, str]:
    """Daily lows and highs are no intervals, nor are the ends of an estimate's confidence interval."""
    for lower, upper in _ENDS:
        for key, name in keys.items():
            words = key.split()
            other = keys.get(" ".join(upper if word == lower else word for word in words))
            if lower not in words or other is None or not set(words) - {lower} <= _END_WORDS:
                continue
            low, high = table.numbers(name), table.numbers(other)
            rest = [c for c in table.columns if c.name not in (name, other) and not _numbers_rows(c)]
            adjoining = counted and len(low) > 2 and (low[1:] >= high[:-1]).all()
            censored = not rest and lower == "left" and (np.isnan(low) != np.isnan(high)).any()
            alone = not rest and lower == "lower"
            if not (high < low).any() and (adjoining or censored or alone):
                return {name: other}
    return {}


def _before(table: Table, name: str, step: int = -1) -> str | None:
    """The column of numbers next to this one."""
    order = table.order or tuple(table.named)
    place = order.index(name) + step
    return order[place] if 0 <= place < len(order) and isinstance(table.named[order[place]], Column) else None


def _uncertainties(table: Table, keys: dict[str, str]) -> dict[str, str]:
    pairs = {}
    measured = [column for column in table.columns if not _numbers_rows(column)]
    for column in table.columns:
        stem = next((match[1] for named in UNCERTAINTIES if (match := named(column.name))), None)
        if stem is None and len(measured) == 2 and is_bare_error(column.name):
            stem = None if (column.values <= 0).any() else ""
        if stem is None and _is_bare_u(column, table):
            stem = ""
        owner = None if stem is None else keys.get(stem) if stem else _before(table, column.name)
        if owner and owner != column.name and (stem or not is_axis(owner)):
            present = ~np.isnan(table.numbers(owner))
            if present.any() and (column.values[present] > 0).mean() > 0.9:
                pairs[owner] = column.name
    return pairs


def _is_bare_u(column: Column, table: Table) -> bool:
    """U may also be a voltage or a speed, so its k, its unit or its neighbour must say that it is not."""
    owner = _before(table, column.name) if re.fullmatch(r"u(?: ?k ?= ?.*)?", key_of(column.name)) else None
    if owner is None:
        return False
    unit = unit_of(column)
    told = COVERAGE.search(unit) or (unit and unit == unit_of(table.named[owner])) or is_result(owner)
    return bool(told) and bool((column.values < np.abs(table.numbers(owner))).mean() > 0.5)


def _limits(table: Table, keys: dict[str, str], qualified: str = "") -> dict[str, str]:
    bounded = [c.name for c in table.columns if c.observations.high is not None or c.name == qualified]
    limits: dict[str, str] = {}
    for column in table.columns if bounded else ():
        if match := is_limit(column.name):
            owners = [keys[match[1]]] if match[1] in keys else bounded if len(bounded) == 1 else []
            limits |= {owner: column.name for owner in owners if owner != column.name}
    return limits


def _qualifiers(table: Table, keys: dict[str, str], taken: set[str]) -> dict[str, str]:
    """A sign stands before its number, and a letter after it. Letters and yes or no need a telling name."""
    pairs = {}
    for labels in table.labels:
        if len(labels.levels) > 10 or not all(_sign(t) or _NEITHER.fullmatch(t) for t in labels.levels):
            continue
        signed = any(text[0] in "<>≤≥" for text in labels.levels)
        lettered = any(_BELOW.fullmatch(text) or is_undetected(text) for text in labels.levels)
        named = (lettered and is_flag(labels.name)) or is_censored(labels.name)
        if not (signed or named) or not any(map(_sign, labels.levels)):
            continue
        stem = named or is_flag(labels.name)
        beside = [_before(table, labels.name, step) for step in ((1, -1) if signed else (-1, 1))]
        results = [keys[key] for key in ("result", "value", "concentration") if key in keys]
        choices = [keys.get(stem[1] if stem else ""), *results, *beside]
        usable = (n for n in choices if n and n not in taken and not is_limit(n) and not is_axis(n))
        if owner := next(usable, None):
            pairs[owner] = labels.name
    return pairs
