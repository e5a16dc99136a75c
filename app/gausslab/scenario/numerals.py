"""Numbers as people type them, whatever the locale. Nothing is rounded or guessed."""

import math
import re
from decimal import Decimal

from gausslab.errors import InputError

_MINUS = str.maketrans("−–", "--")
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,6})?", re.I | re.A)
_GROUPED = re.compile(
    r"(?P<whole>[+-]?[1-9]\d{0,2}(?P<mark>[,.\s'’_])\d{3}((?P=mark)\d{3})*)(?P<rest>(?!(?P=mark))[.,]\d*)?"
)


def parse_real(text: str) -> float:
    """Takes an exponent, and a decimal point or comma. "1,000" could be two numbers, so it is refused."""
    typed = _tidy(text)
    grouped = _GROUPED.fullmatch(typed)
    if grouped and not grouped["rest"] and typed.count(grouped["mark"]) == 1:
        if grouped["mark"] == ",":
            whole, fraction = typed.replace(",", ""), typed.replace(",", ".")
            raise InputError(f"{typed} could mean {whole} or {fraction}. Type one of those.")
        if grouped["mark"] == ".":
            grouped = None
    exact = _exact(typed, grouped)
    value = float(exact)
    if math.isinf(value) or (value == 0 and exact != 0):
        raise InputError(f"{typed} is out of the range of numbers that can be stored.")
    return value


def parse_count(text: str) -> int:
    """Takes 1e8, 2.5e3 and grouped digits. "5.000" could be either of two counts, so it is refused."""
    typed = _tidy(text)
    grouped = _GROUPED.fullmatch(typed)
    if grouped and typed.count(".") == 1 and grouped["mark"] == "." and typed.endswith(".000"):
        raise InputError(f"{typed} could mean {typed[:-4]} or {typed.replace('.', '')}. Type one of those.")
    if grouped and typed.count(".") == 1 and grouped["mark"] == "." and not grouped["rest"]:
        raise InputError(f"{typed} is not a whole number. If the point groups digits, leave it out.")
    exact = _exact(typed, grouped)
    if exact and exact.adjusted() > 30:
        raise InputError(f"{typed} is too large.")
    if exact != exact.to_integral_value():
        raise InputError(f"{typed} is not a whole number.")
    return int(exact)


def parse_matrix(text: str) -> tuple[tuple[float, ...], ...]:
    """Rows end at a line break, a semicolon or a bracket. Spaces part the entries, or else commas do."""
    text = text.strip()
    bracketed = "[" in text
    lines = re.split(r"\]|;" if bracketed else r"\n" if "\n" in text else ";", text)
    rows = [row for line in lines if (row := line.replace("[", " ").strip(" \t\r\n,;"))]
    spaced = [[cell.rstrip(",") for cell in re.split(r"[\s;]+", row) if cell != ","] for row in rows]
    square = all(len(cells) == len(rows) for cells in spaced)
    cells = spaced if square else [re.split(r"[\s;,]+", row) for row in rows]
    return tuple(tuple(parse_real(cell) for cell in row) for row in cells)


def real_text(value: float) -> str:
    """The shortest text that reads back as the same number."""
    if value and not 1e-4 <= abs(value) < 1e7:
        return f"{Decimal(repr(value)).normalize():e}".replace("e+", "e")
    return repr(value + 0.0).removesuffix(".0")


def count_text(value: int) -> str:
    short = f"{Decimal(value).normalize():e}".replace("e+", "e")
    return short if value >= 10**7 and len(short) <= 6 else f"{value:,}"


def _tidy(text: str) -> str:
    typed = text.strip().translate(_MINUS)
    if not typed:
        raise InputError("Type a number.")
    if len(typed) > 400:
        raise InputError("That is too long for a number.")
    return typed


def _exact(typed: str, grouped: re.Match[str] | None) -> Decimal:
    digits = grouped["whole"].replace(grouped["mark"], "") + (grouped["rest"] or "") if grouped else typed
    digits = digits.replace(",", ".")
    if not _PLAIN.fullmatch(digits):
        raise InputError(f"{typed[:40]!r} is not a number.")
    return Decimal(digits)
