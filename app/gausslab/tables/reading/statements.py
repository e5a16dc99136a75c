"""Cells that say something other than one exact number: <0.5, 600-650, 9.81 ± 0.02, 1.532(3)."""

import math
import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gausslab.core.arrays import Array
from gausslab.core.observations import Observations
from gausslab.tables.reading.numerals import Form, parse_number


class Says(IntEnum):
    EXACT = 0
    BELOW = 1
    ABOVE = 2
    FLAGGED = 3  # 0.5 U: below 0.5, unless every cell has the U
    BETWEEN = 4
    UNCERTAIN = 5
    CONCISE = 6  # 1.532(3)
    RELATIVE = 7  # 9.81 ± 2%
    UNDETECTED = 8  # ND, which gives no number


class Statement(NamedTuple):
    says: Says
    first: tuple[float, Form]
    second: tuple[float, Form] = (math.nan, Form.SILENT)  # the upper end, or the uncertainty


_N = r"([-+−]?(?:\d[\d.,'’]*(?:[ \u00a0\u202f]\d{3}[\d.,]*)*|[.,]\d+)(?:[eE][-+−]?\d+)?)"
_LIMIT = r"(?:[IM]?DL|L?LO[DQR]|[MP]?[QR]L|MDA|NG|BG|LD|LQ)"
_ND = (
    r"(?:n[./]? ?d\.?|n\.n\.|BDL|BLD|BLO?Q|BQL|BRL|(?:not |non-?|un)detect(?:ed|s|able)?"
    rf"|(?:[<≤]|below) ?{_LIMIT})"
)
_UNDETECTED = re.compile(rf"{_ND}|below (?:the )?(?:detection|limit).*", re.I)
_PLUS_MINUS = r" ?(?:±|\+/?[-−]) ?"
_PATTERNS = tuple(
    (says, re.compile(pattern, re.ASCII))
    for says, pattern in (
        (Says.BELOW, rf"(?:[<≤⩽＜]=?|=<|(?i:less than|below|under|up to)) ?{_N}(?: ?U)?"),
        (Says.ABOVE, rf"(?:[>≥⩾＞]=?|(?i:more than|greater than|above|over)) ?{_N}"),
        (Says.UNCERTAIN, rf"\(?{_N}{_PLUS_MINUS}{_N}\)?"),
        (Says.BETWEEN, rf"{_N} ?(?:[-–—~…]|\.\.\.?|to|bis|[<≤]=? ?[a-zA-Z] ?[<≤]=?)(?: ?<| under)? ?{_N}"),
        (Says.BETWEEN, rf"[(\[]{_N} ?(?:;|, |,(?=[^,]*$)) ?{_N}[)\]]"),
        (Says.FLAGGED, rf"{_N} ?UJ?"),
        (Says.CONCISE, r"([-+−]?\d+(?:[.,]\d+)?)\((\d{1,3})\)([eE][-+]?\d{1,2})?"),
        (Says.RELATIVE, rf"{_N}{_PLUS_MINUS}{_N} ?%"),
        (Says.BELOW, rf"(?i:{_ND}) ?[(\[<≤ ][<≤]? ?{_N}[)\]]?"),
        (Says.BELOW, rf"{_N} (?:or less|and under|and below)"),
        (Says.ABOVE, rf"{_N}(?: ?\+| or more| and over| and above)"),
        (Says.EXACT, rf"{_N} J"),  # a laboratory's flag for an estimated value
    )
)
_PADDED = re.compile(r"(?<![\d.,' eE])(?<![eE][-+])0\d")  # 007-012 is a code
_LABELLING = re.compile(
    r"(?:.*[\W_])?(?:ids?|codes?|parts?|lots?|serial|sku|ref|phone|zip|years?|seasons?|periods?|dates?|pages?"
    r"|ages?|age(?:gp|group|grp|cat)|groups?|bands?|category)(?:[\W_].*)?",
    re.I,
)


def is_undetected(text: str) -> bool:
    """A non-detect that states no limit."""
    return bool(_UNDETECTED.fullmatch(text))


def names_labels(name: str) -> bool:
    """Whether ranges under this name are labels, as part numbers, years and age bands are."""
    return bool(_LABELLING.fullmatch(name))


def match_statement(text: str) -> tuple[Says, re.Match[str]] | None:
    """What the text would say, by its shape alone. The match's groups are its numbers."""
    if len(text) < 80:
        for says, pattern in _PATTERNS:
            if match := pattern.fullmatch(text):
                return says, match
    return None


def parse_statement(text: str) -> Statement | None:
    """Its numbers are as `parse_number` gives them, so 1,234 is still open."""
    if (matched := match_statement(text)) is None:
        return None
    says, match = matched
    if says is Says.CONCISE:
        digits, exponent = match[1], match[3] or "e0"
        places = len(digits.replace(",", ".").partition(".")[2])
        value = parse_number(digits + exponent)
        uncertainty = float(f"{match[2]}e{int(exponent[1:]) - places}")
        return Statement(says, value, (uncertainty, Form.SILENT)) if value else None
    numbers = [number for part in match.groups() if (number := parse_number(part))]
    if len(numbers) < len(match.groups()):
        return None
    if says is Says.BETWEEN and (_PADDED.search(text) or not _may_rise(*numbers)):
        return None
    if says in (Says.UNCERTAIN, Says.RELATIVE) and numbers[1][0] < 0:
        return None
    return Statement(says, *numbers)


def _may_rise(low: tuple[float, Form], high: tuple[float, Form]) -> bool:
    grouped = high[1] in (Form.POINT_OR_GROUP, Form.COMMA_OR_GROUP)
    return low[0] <= high[0] * (1000 if grouped and high[0] > 0 else 1)


def spell(says: Says, first: float, second: float) -> str:
    """The usual way to write the statement."""
    pattern = {
        Says.BELOW: "<{}",
        Says.ABOVE: ">{}",
        Says.FLAGGED: "{} U",
        Says.BETWEEN: "{}-{}",
        Says.EXACT: "{}",
    }
    usual = pattern.get(says, "{} ± {}%" if says is Says.RELATIVE else "{} ± {}")
    return usual.format(f"{first:.15g}", f"{second:.15g}")


def stated(says: NDArray[np.int8], first: Array, second: Array) -> Observations:
    """The observations of cells that say these things. Plain, if they are all exact."""
    present = np.bincount(says, minlength=len(Says)) > 0
    low, high, uncertainty = first, None, None
    if present[[Says.BELOW, Says.ABOVE, Says.FLAGGED, Says.BETWEEN, Says.UNDETECTED]].any():
        low = np.where(np.isin(says, (Says.BELOW, Says.FLAGGED, Says.UNDETECTED)), -np.inf, first)
        high = np.select([says == Says.ABOVE, says == Says.BETWEEN], [np.inf, second], first)
    if present[[Says.UNCERTAIN, Says.CONCISE, Says.RELATIVE]].any():
        uncertainty = np.where(np.isin(says, (Says.UNCERTAIN, Says.CONCISE)), second, np.nan)
        relative = says == Says.RELATIVE
        uncertainty[relative] = np.abs(first[relative]) * (second[relative] / 100)
    return Observations(low, high, uncertainty=uncertainty)


def are_bands(statements: Sequence[Statement]) -> bool:
    """Whether these different statements divide the line into classes, as <18, 18-24, 25-64 and 65+ do."""
    ranges = sum(statement.says is Says.BETWEEN for statement in statements)
    ends = sorted(
        (
            -math.inf if says is Says.BELOW else first[0],
            math.inf if says is Says.ABOVE else second[0] if says is Says.BETWEEN else first[0],
        )
        for says, first, second in statements
    )
    adjoining = all(0 <= upper[0] - lower[1] <= 1 for lower, upper in pairwise(ends))
    halves = len(ends) == 2 and ends[0][0] == -math.inf and ends[1] == (ends[0][1], math.inf)
    return adjoining and (halves or (ranges > 0 and ranges * 3 >= len(ends) > 1))
