"""Conditions that choose rows, such as species=Adelie, mass>3000 or line<=500."""

import operator
import re
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gausslab.core.observations import Observations
from gausslab.errors import InputError
from gausslab.tables.cells import read_cell, read_label
from gausslab.tables.reading.numerals import parse_number
from gausslab.tables.table import Labels, Table

LINE = "line"  # the number of a row's line, unless a column has this name
ALWAYS_LINE = "#line"
_SIGN = re.compile(r"!=|<=|>=|==|[=<>≠≤≥]")
_JOIN = re.compile(r"(?P<and>\sand\s|&+|[,;])|\sor\s|\|+", re.I)
_USUAL = {"==": "=", "≠": "!=", "≤": "<=", "≥": ">="}
_ORDER: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
Mask = NDArray[np.bool_]


class Condition(NamedTuple):
    name: str
    sign: str
    value: str

    @property
    def text(self) -> str:
        gap = " " if self.value.startswith("=") else ""
        return f"{self.name}{self.sign}{gap}{self.value}"


def parse_condition(text: str, names: Collection[str]) -> Condition:
    """A name may itself hold a sign, so the text is split after the longest name that fits."""
    splits = [
        Condition(text[: sign.start()].strip(), _USUAL.get(sign[0], sign[0]), text[sign.end() :].strip())
        for sign in _SIGN.finditer(text)
    ]
    if not splits:
        raise InputError(f"A condition is NAME=VALUE, or has !=, <, <=, > or >=, unlike {text[:40]!r}.")
    known = [each for each in splits if each.name in names or each.name in (LINE, ALWAYS_LINE)]
    if not known:
        listed = ", ".join([*list(names)[:12], LINE])
        raise InputError(f"There is no column {splits[0].name[:40]!r} to choose rows by. Use: {listed}.")
    if any(_names_a_column(text[join.end() :], names) for join in _JOIN.finditer(text)):
        raise InputError(f"{text[:60]!r} holds several conditions. Join them with “and”, or give each alone.")
    return known[-1]


def joined(text: str, names: Collection[str]) -> list[str]:
    """The conditions of a text such as "line>=200 and line<900". A label may itself hold an "and"."""
    cuts = [j for j in _JOIN.finditer(text) if j["and"] and _names_a_column(text[j.end() :], names)]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _names_a_column(text: str, names: Collection[str]) -> bool:
    """Whether the text starts as a condition does."""
    heads = (text[: sign.start()].strip() for sign in _SIGN.finditer(text))
    return any(head in names or head in (LINE, ALWAYS_LINE) for head in heads)


def check_conditions(table: Table, texts: Iterable[str]) -> None:
    """Raises InputError for one that cannot be applied. It looks at no rows."""
    for text in texts:
        condition = parse_condition(text, table.named)
        if not isinstance(table.named.get(condition.name), Labels):
            _matching_numbers(Observations(np.empty(0)), condition, table)


def matching(table: Table, texts: Iterable[str]) -> Mask:
    """The rows that meet every condition, except that several = for one column offer a choice of values."""
    kept, choices = np.ones(len(table.lines), bool), dict[str, Mask]()
    for condition in (parse_condition(text, table.named) for text in texts):
        meets = _matching(table, condition)
        if condition.sign == "=":
            choices[condition.name] = meets | choices.get(condition.name, False)
        else:
            kept &= meets
    for meets in choices.values():
        kept &= meets
    return kept


def no_match(table: Table, texts: Collection[str]) -> InputError:
    """Names the labels that there are, if a condition asks for another."""
    hint = ""
    for name, sign, value in (parse_condition(text, table.named) for text in texts):
        entry = table.named.get(name)
        if isinstance(entry, Labels) and sign == "=" and value not in entry.levels:
            hint = f" {name} has: {', '.join(entry.levels[:12])}{', …' if len(entry.levels) > 12 else '.'}"
    return InputError(f"No row of {table.name} has {' and '.join(texts)}.{hint}")


def _matching(table: Table, condition: Condition) -> Mask:
    entry = table.named.get(condition.name)
    if isinstance(entry, Labels):
        meets = [_label_meets(level, condition) for level in (*entry.levels, "")]
        return np.array(meets)[entry.codes]
    seen = Observations(table.lines.astype(np.float64)) if entry is None else entry.observations
    return _matching_numbers(seen, condition, table)


def _label_meets(level: str, condition: Condition) -> bool:
    """Labels are ordered as numbers if the value is one, and else as text, which suits ISO dates."""
    value = read_label(condition.value)
    if condition.sign not in _ORDER:
        return (level == value) == (condition.sign == "=")
    own, other = parse_number(level), parse_number(value)
    if own and other:
        return bool(_ORDER[condition.sign](own[0], other[0]))
    return bool(level and _ORDER[condition.sign](level, value))


def _matching_numbers(seen: Observations, condition: Condition, table: Table) -> Mask:
    """A bound or a range is below a number only if all of it is."""
    try:
        low, high, _ = read_cell(condition.value)
    except InputError as error:
        raise InputError(f"{condition.name} holds numbers in {table.name}. {error}") from None
    if condition.sign not in _ORDER:
        same = seen.missing if np.isnan(low) else seen.low == low
        same = same if np.isnan(high) else same & (seen.upper == high)
        return same if condition.sign == "=" else ~same
    if low != high:
        raise InputError(f"In {condition.text[:40]!r}, one number must follow {condition.sign}.")
    ends = seen.upper if condition.sign[0] == "<" else seen.low
    meets: Mask = _ORDER[condition.sign](ends, low)
    return meets if seen.high is None else meets | (seen.bounded & (ends == low))
