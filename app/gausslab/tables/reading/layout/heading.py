"""The names and units above the body of a table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from gausslab.tables.reading.layout.finder import Body, is_alike
from gausslab.tables.reading.layout.rows import Row, columns_in
from gausslab.tables.reading.specifications import is_specification
from gausslab.tables.reading.splitting import STAMP
from gausslab.tables.reading.words import is_unit
from gausslab.tables.table import ReadOptions

_FIGURE = re.compile(r"(?<![\w.])[0-9]+(?:\.[0-9]+)?")


@dataclass(frozen=True)
class Heading:
    first_row: int  # the line on which the data start
    line: int = 0  # of the names; 0 if there are none
    names: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()  # every line that went into the names and units


def find_heading(rows: Sequence[Row], body: Body, options: ReadOptions) -> Heading:
    if options.header is None:
        index = _names_above(rows, body, options.first_row)
        if index is None and not options.first_row and _is_numeric_header(rows, body):
            index = body.start
    else:
        index = next((i for i, row in enumerate(rows) if row.line == options.header), None)
    if index is None:
        start = body.start
        while start and rows[start - 1].gaps and not rows[start - 1].words & body.numbers:
            start -= 1
        return Heading(options.first_row or rows[start].line)

    header, used = rows[index], [rows[index]]
    data = rows[body.start : body.stop]
    shift = _row_name_shift(header, data, body)
    below = [row for row in rows[index + 1 :] if row.filled]
    units: list[str] = []
    if below and _is_units(below[0]) and below[0].line != options.first_row:
        used.append(below.pop(0))
        units = [""] * shift + [text.strip("()[] ") for text in _texts(used[-1])]
    names = [""] * shift + _texts(header)
    if _needs_groups(names, body):
        groups = _group_rows(rows, index)
        names = _qualified(names, units, [_texts(row) for row in groups])
        used += groups
    first = below[0].line if below else header.line + 1
    if options.first_row and options.first_row > max(row.line for row in used):
        first = options.first_row
    return Heading(first, header.line, tuple(names), tuple(units), tuple(row.line for row in used))


def tidy(text: str) -> str:
    """One printable line, with accents composed."""
    printable = text if text.isprintable() else "".join(c if c >= " " else " " for c in text.lstrip("\ufeff"))
    return unicodedata.normalize("NFC", " ".join(printable.split()))


def unique_names(names: Sequence[str], width: int) -> list[str]:
    given = [*names, *[""] * width][:width]
    taken, result = set(given), []
    seen: set[str] = set()
    for column, name in enumerate(given):
        if not name or name in seen:
            stem, copy = name or f"Column {column + 1}", 1
            name = stem
            while name in taken:
                copy += 1
                name = f"{stem} ({copy})"
        taken.add(name)
        seen.add(name)
        result.append(name)
    return result


def _texts(row: Row) -> list[str]:
    texts = [tidy(row.text(column)) for column in range(len(row.cells))]
    if texts and (row.comment or texts[0].startswith("#")):
        texts[0] = texts[0].lstrip("#%/ ") or texts[0]
    return texts


def _names_above(rows: Sequence[Row], body: Body, first_row: int | None) -> int | None:
    """Looks up from the first clean row, past spoiled rows, rules, comments and two lines of text."""
    data = rows[body.start : body.stop]
    spoiled, notes = None, 0
    for index in range(body.start - 1, -1, -1):
        row = rows[index]
        if not row.filled or "".join(_texts(row)) == "#" or (first_row and body.is_clean(row)):
            continue
        if row.comment and notes:
            break
        if body.is_heading(row):
            if index and body.is_heading(rows[index - 1]) and _is_spoiled_row(row, data, body):
                continue
            return index - 1 if index and _are_names_over_units(rows[index - 1], row, body) else index
        if (
            row.words.bit_count() == len(row.cells) == body.width - 1
            and not row.comment
            and _has_row_names(data)
        ):
            return index
        if is_specification(row.text(0)) and not row.words & ~1:
            continue
        if row.numbers and len(row.cells) > 1 and not row.comment:
            # Names such as "wavelength, 1, 2, 3", unless a better header stands above.
            full = len(row.cells) == body.width and row.filled & body.numbers == body.numbers
            spoiled = index if full and row.words & body.numbers and row.line != first_row else None
        elif (row.comment or not body.is_gappy(row)) and (notes := notes + 1) > 2:
            break
    return spoiled


def _is_spoiled_row(row: Row, data: Sequence[Row], body: Body) -> bool:
    """Whether the words stand around a value like those of the data, as in "about 170"."""
    column = columns_in(body.numbers)[0]
    figure = _FIGURE.search(row.text(column))
    return body.numbers.bit_count() == 1 and figure is not None and is_alike(float(figure[0]), data, column)


def _is_units(row: Row) -> bool:
    """Among other words, a single letter such as t or F is likelier a name."""
    texts = [text for column, text in enumerate(_texts(row)) if row.words >> column & 1]
    units = [text for text in texts if is_unit(text)]
    plain = sum(len(text) > 1 or not text.isalpha() for text in units)
    return bool(texts) and not row.numbers and (len(units) == len(texts) or plain * 3 >= len(texts))


def _are_names_over_units(upper: Row, lower: Row, body: Body) -> bool:
    if upper.numbers or upper.comment != lower.comment or not _is_units(lower):
        return False
    if body.is_heading(upper):
        # One bare letter under a line of text is likelier a name under a title.
        return body.width > 1 or len(lower.text(0)) > 1
    return upper.words.bit_count() > 1 and _needs_groups(_texts(lower), body)


def _is_numeric_header(rows: Sequence[Row], body: Body) -> bool:
    """Names that look like numbers: years, 0 1 2, or anything foreign beside a blank corner."""
    first = rows[body.start]
    rest = [row for row in rows[body.start + 1 : body.stop] if body.is_clean(row)][:200]
    if not body.is_clean(first) or len(rest) < 2:
        return False
    names, outside, far, fractional = [], True, True, True
    for column in columns_in(first.numbers)[:20]:
        name = first.value(column)
        values = [value for row in rest if (value := row.value(column)) is not None]
        if name is None or not values:
            return False
        names.append(name)
        reach = max(values) - min(values)
        outside &= not min(values) - reach <= name <= max(values) + reach
        far &= not is_alike(name, rest, column) or bool(first.words and not reach)
        fractional &= first.text(column).isdigit() and sum(v % 1 != 0 for v in values) * 2 > len(values)
    counting = names == list(range(len(names)))
    if not first.filled & 1 and all(row.filled & 1 for row in rest):
        return outside or counting
    years = all(1800 <= name <= 2200 and name % 1 == 0 for name in names)
    rising = all(low < high for low, high in pairwise(names))
    steps = {round(later - earlier, 6) for earlier, later in pairwise(names)}
    # Wavelengths or a plate's columns run evenly, or at least in one direction, as the rows below do not.
    even = len(names) > 2 and len(steps) == 1 and steps != {0}
    ordered = rising or all(step < 0 for step in steps)
    close = 0 < max(names) < 3 * min(names)
    disordered = sum(not _is_ordered(row, first) for row in rest) * 2 > len(rest)
    axis = (even and (fractional or (outside and len(names) > 3))) or (
        ordered and outside and far and (fractional or (len(names) > 2 and (disordered or close)))
    )
    dated = years and rising and (outside or fractional or (bool(first.words) and (far or steps == {1})))
    return len(names) > 1 and (axis or dated or (counting and fractional))


def _is_ordered(row: Row, like: Row) -> bool:
    values = [value for column in columns_in(like.numbers)[:20] if (value := row.value(column)) is not None]
    return values in (sorted(values), sorted(values, reverse=True))


def _has_row_names(data: Sequence[Row]) -> bool:
    """R leaves the column of row names out of the header. They are all different: words, or rising counts."""
    firsts = [row.text(0) for row in data if row.filled]
    if all(text.isdecimal() and len(text) < 20 for text in firsts):
        counts = [int(text) for text in firsts]
        return (counts[:1] == [1] and counts == list(range(1, len(counts) + 1))) or (
            len(counts) > 9 and all(low < high for low, high in pairwise(counts))
        )
    return len(set(firsts)) == len(firsts) and not any(row.numbers & 1 for row in data)


def _has_stamps(data: Sequence[Row]) -> bool:
    return all(re.fullmatch(STAMP, row.text(0)) for row in data[:5] if row.filled)


def _row_name_shift(header: Row, data: Sequence[Row], body: Body) -> int:
    """1 if the header lacks its first name: that of the row names, or of a date split from its time."""
    last_is_used = (body.numbers | body.words) >> (body.width - 1) & 1
    lacks_one = len(header.cells) == body.width - 1 and last_is_used
    return int(lacks_one and (body.words & 3 == 3 or _has_stamps(data) or _has_row_names(data)))


def _needs_groups(names: Sequence[str], body: Body) -> bool:
    over_numbers = [names[column] for column in columns_in(body.numbers & ~1) if column < len(names)]
    return "" in over_numbers or len(set(over_numbers)) < len(over_numbers)


def _group_rows(rows: Sequence[Row], index: int) -> list[Row]:
    """Up to two rows that head groups of columns, nearest first. A title has only its first cell."""
    groups = []
    for row in reversed(rows[max(index - 2, 0) : index]):
        if row.comment or not row.filled & ~1 or len(row.cells) != len(rows[index].cells):
            break
        groups.append(row)
    return groups


def _qualified(names: list[str], units: list[str], groups: list[list[str]]) -> list[str]:
    """Names told apart by the group that spans them, as a merged cell does, and then by their unit."""
    units = units + [""] * len(names)
    levels = [_spread(texts) for texts in groups]
    if any(units):
        names = [
            spread if unit else name for name, spread, unit in zip(names, _spread(names), units, strict=False)
        ]
    for level in levels:
        counts = Counter(zip(names, units, strict=False))
        if any(count > 1 or not name for (name, _), count in counts.items()):
            names = [
                name if group == name else f"{group} {name}".strip()
                for group, name in zip([*level, ""], names, strict=False)
            ]
    repeats = Counter(names)
    return [
        f"{name} ({unit})" if name and unit and repeats[name] > 1 else name
        for name, unit in zip(names, units, strict=False)
    ]


def _spread(texts: list[str]) -> list[str]:
    result: list[str] = []
    for text in texts:
        result.append(text or (result[-1] if result else ""))
    return result
