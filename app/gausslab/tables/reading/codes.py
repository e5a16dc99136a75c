"""Numbers that stand for a missing value, such as −999 and 9.9E+37."""

import re

import numpy as np

from gausslab.core.arrays import Array
from gausslab.errors import InputError
from gausslab.tables.reading.numerals import parse_number
from gausslab.tables.reading.problems import excerpt

CODE_REASON = "a code for a missing value"
_NINES = re.compile(r"-?99+(?:\.9+)?|-999\.25|-(?:777|888)[78]+|-?3276[78]|-2147483648")
_OVERFLOW = re.compile(r"-?(?:9\.9\d*e\+3[67]|3\.40\d*e\+38|1\.70\d*e\+38|1\.797\d*e\+308|1e\+(?:3\d|99))")


def parse_codes(option: str | None) -> tuple[list[float], bool]:
    """The codes that the user gave, and whether to look for the usual ones too."""
    words = [word for word in re.split(r"[;\s]+|,(?=[-−\s])", option or "") if word]
    codes = []
    for word in words:
        if number := parse_number(word):
            codes.append(number[0])
        elif word.lower() != "none":
            raise InputError(f'A missing-value code must be a number, or none, not "{excerpt(word)}".')
    return codes, len(codes) == len(words)


def codes_among(values: Array, option: str | None) -> list[float]:
    """The user's codes, and the usual ones that lie far beyond all the other values."""
    given, usual = parse_codes(option)
    rest = values[~np.isin(values, given)] if given else values
    ends: list[float] = []
    while usual and rest.size:
        extremes = {float(np.fmin.reduce(rest)), float(np.fmax.reduce(rest))}
        candidates = [end for end in extremes if _looks_like_code(end)]
        if not candidates:
            break
        ends += candidates
        rest = rest[~np.isin(rest, candidates) & ~np.isnan(rest)]
    return given + [end for end in sorted(ends) if _is_far(end, rest, int(np.count_nonzero(values == end)))]


def _looks_like_code(value: float) -> bool:
    text = f"{value:.15g}"
    return bool(_NINES.fullmatch(text) or _OVERFLOW.fullmatch(text))


def _is_far(code: float, others: Array, times: int) -> bool:
    """Over twice as far from zero as any value on its side. An everyday number such as 99 needs more."""
    if len(others) < 2:
        return times > 1 and (code <= -999 or code > 1e29)
    low, high = float(others.min()), float(others.max())
    nearest = high if code > 0 else low
    if nearest / code >= 0.5:
        return False
    if code <= -999 or abs(code) > 1e29:
        return True
    gap = abs(code - nearest)
    if code < 0:
        return gap > high - low or (low >= 0 and len(others) > 9)
    return gap > high - low and (code > 100 or (times > 1 and high > low))
