"""Whether 1,234 is one and a bit or over a thousand, decided column by column from the other cells."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gausslab.tables.reading.numerals import Form
from gausslab.tables.reading.problems import AmbiguousError
from gausslab.tables.table import ReadOptions

Forms = NDArray[np.int64]  # how many cells have each Form; one row per column


def no_forms(width: int) -> Forms:
    return np.zeros((width, len(Form)), np.int64)


def table_mark(forms: Forms, separator: str | None) -> str:
    """The likelier mark of the whole table. Semicolons are mostly chosen because the comma is taken."""
    total = forms.sum(axis=0)
    if total[Form.POINT] != total[Form.COMMA]:
        return "." if total[Form.POINT] > total[Form.COMMA] else ","
    return "," if separator == ";" else "."


def column_marks(forms: Forms, separator: str | None) -> list[str | None]:
    """Each column's decimal mark, or `None` where two readings remain."""
    total, usual = forms.sum(axis=0).tolist(), table_mark(forms, separator)
    return [_column_mark(own, total, usual, separator) for own in forms.tolist()]


def _column_mark(own: list[int], total: list[int], usual: str, separator: str | None) -> str | None:
    has_evidence = own[Form.POINT] or own[Form.COMMA]
    evidence = own if has_evidence else total
    points, commas = evidence[Form.POINT], evidence[Form.COMMA]
    mark = usual if points == commas else "." if points > commas else ","
    decimals, groups = own[Form.POINT_OR_GROUP], own[Form.COMMA_OR_GROUP]
    if mark == ",":
        decimals, groups = groups, decimals
    if points or commas:
        # One slip of the finger must not multiply a column by a thousand.
        contested = min(points, commas) > (0 if has_evidence else max(points, commas) / 10)
        lone = points + commas == 1 and groups > 2
        return None if groups and (contested or lone) else mark
    if groups:
        return mark if separator == "," and not decimals else None
    return None if decimals and own[Form.HUNDREDS] and separator != "," else mark


def two_readings(value: float, mark: str, line: int, options: ReadOptions) -> AmbiguousError:
    """The question to ask about a cell that was written with `mark` and three digits after it."""
    text = f"{value:.3f}".replace(".", mark)
    small, large = f"{value:g}", f"{value * 1000:.0f}"
    with_point, with_comma = (small, large) if mark == "." else (large, small)
    return AmbiguousError(
        f'"{text}" in line {line} could be {with_point} (--decimal point) or {with_comma} (--decimal comma).',
        (
            (f"Decimal point: {with_point}", replace(options, decimal=".")),
            (f"Decimal comma: {with_comma}", replace(options, decimal=",")),
        ),
    )
