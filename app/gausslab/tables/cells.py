"""One cell as text: what a typed one says, and how a stored one is written."""

import math
from typing import NamedTuple

import numpy as np

from gausslab.errors import InputError
from gausslab.tables.reading.numerals import Form
from gausslab.tables.reading.statements import Says, Statement, is_undetected, stated
from gausslab.tables.reading.words import MISSING, MISSING_REASON, any_statement, gap_reason, split_quantity
from gausslab.tables.table import Column, Labels

_OPEN = {Form.POINT_OR_GROUP: ".", Form.COMMA_OR_GROUP: ","}
_CERTAIN = {Form.POINT: ".", Form.COMMA: ","}


class Reading(NamedTuple):
    """One observation, with its ends as in `Observations`."""

    low: float = math.nan
    high: float = math.nan
    uncertainty: float = math.nan

    @property
    def text(self) -> str:
        """With a decimal point and every digit, so that `read_cell` gives the same back."""
        low, high, uncertainty = (repr(number).removesuffix(".0") for number in self)
        if math.isnan(self.low):
            return ""
        if self.low == -math.inf:
            return "ND" if math.isnan(self.high) else f"<{high}"
        if self.low < self.high:
            return f">{low}" if self.high == math.inf else f"{low} to {high}"
        return low if math.isnan(self.uncertainty) else f"{low} ± {uncertainty}"


class AmbiguousCell(InputError):
    """The `mark` in a text such as 1,234 may be a decimal mark or may group thousands."""

    def __init__(self, text: str, mark: str, as_decimal: str, as_thousands: str) -> None:
        super().__init__(f"“{text}” could be {as_decimal} or {as_thousands}.")
        self.mark, self.as_decimal, self.as_thousands = mark, as_decimal, as_thousands


def read_cell(text: str, decimal: str = ".") -> Reading:
    """Either decimal mark will do. Only `decimal` is taken for one unasked before exactly three digits."""
    text = text.strip()
    if is_undetected(text):
        return Reading(-math.inf)
    if gap_reason(text) == MISSING_REASON:
        return Reading()
    statement = any_statement(text)
    if statement is None:
        raise InputError(f"“{text[:40]}” is not a number. Type one such as 9.81, <0.5 or 9.81 ± 0.02.")
    decimal = mark_in(text) or decimal
    doubtful = [form for _, form in statement[1:] if _OPEN.get(form, decimal) != decimal]
    if not doubtful:
        return _reading(statement, None)
    small, large = _reading(statement, None), _reading(statement, doubtful[0])
    raise AmbiguousCell(text, _OPEN[doubtful[0]], small.text, large.text)


def mark_in(text: str) -> str:
    """The decimal mark that the text certainly uses, or ""."""
    statement = any_statement(text.strip())
    marks = {_CERTAIN.get(form, "") for _, form in statement[1:]} - {""} if statement else set()
    return marks.pop() if len(marks) == 1 else ""


def unit_in(text: str) -> str:
    return split_quantity(text.strip())[1]


def read_label(text: str) -> str:
    text = " ".join(text.split())
    return "" if text in MISSING else text


def cell_text(entry: Column | Labels, row: int) -> str:
    if isinstance(entry, Labels):
        return entry.levels[entry.codes[row]] if entry.codes[row] >= 0 else ""
    seen = entry.observations
    uncertainty = math.nan if seen.uncertainty is None else float(seen.uncertainty[row])
    return Reading(float(seen.low[row]), float(seen.upper[row]), uncertainty).text


def _reading(statement: Statement, grouped: Form | None) -> Reading:
    first, second = (float(round(x * 1000)) if form is grouped else x for x, form in statement[1:])
    if statement.says is Says.BETWEEN and first > second:
        raise InputError(f"A range must rise, but this one runs from {first:g} to {second:g}.")
    with np.errstate(over="ignore"):
        seen = stated(np.array([statement.says], np.int8), np.array([first]), np.array([second]))
    uncertainty = math.nan if seen.uncertainty is None else float(seen.uncertainty[0])
    if math.isinf(uncertainty):
        raise InputError("That uncertainty is too large to hold.")
    return Reading(float(seen.low[0]), float(seen.upper[0]), uncertainty)
