"""The kinds of cell in the sampled rows. Sets of columns are integers, with bit j for column j."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from gausslab.tables.reading.durations import duration_unit, parse_duration
from gausslab.tables.reading.numerals import Cell, Form, cell_text, parse_number
from gausslab.tables.reading.splitting import Record
from gausslab.tables.reading.statements import Says, Statement, are_bands, names_labels, parse_statement
from gausslab.tables.reading.words import (
    any_statement,
    gap_reason,
    is_comment,
    is_rule,
    split_quantity,
    without_unit,
)


@dataclass(frozen=True)
class Row:
    line: int
    cells: Sequence[Cell]
    numbers: int = 0  # bounds, ranges and the like too, where they are measurements
    words: int = 0  # text that does not stand in for a number
    gaps: int = 0  # text that does, such as NA
    comment: bool = False
    echoes: int = 0  # words that the next or the last row has too, as when a sensor is out for a while

    @property
    def filled(self) -> int:
        return self.numbers | self.words | self.gaps

    def text(self, column: int) -> str:
        return cell_text(self.cells[column]) if column < len(self.cells) else ""

    def value(self, column: int) -> float | None:
        if not self.numbers >> column & 1:
            return None
        statement = any_statement(self.text(column))
        return statement.first[0] if statement else parse_duration(self.text(column))


@dataclass(frozen=True)
class Spelling:
    """How the columns are written."""

    units: dict[int, str]  # of columns written like "12.5 mm"
    labels: frozenset[int] = frozenset()  # columns whose ranges and bounds are labels
    durations: frozenset[int] = frozenset()  # columns written like 1:20.35


def usual_columns(masks: list[int]) -> int:
    """The columns that are in at least half as many masks as the commonest column is."""
    counts: Counter[int] = Counter()
    for mask, times in Counter(masks).items():
        counts.update(dict.fromkeys(columns_in(mask), times))
    most = max(counts.values(), default=0)
    return sum(1 << column for column, count in counts.items() if count * 2 >= most)


def columns_in(mask: int) -> list[int]:
    return [column for column, bit in enumerate(reversed(f"{mask:b}")) if bit == "1"]


def classify(records: Sequence[Record]) -> tuple[list[Row], Spelling]:
    rows = [_classify(line, cells) for line, cells in records]
    for index, (row, below) in enumerate(pairwise(rows)):
        if _counts_across(row) and not _counts_across(below):
            rows[index] = replace(row, numbers=0, words=row.words | row.numbers)
    units = _find_units(rows)
    labels = _admit_statements(rows, units)
    durations = _admit_durations(rows)
    for index, (upper, lower) in enumerate(pairwise(rows)):
        same = [c for c in columns_in(upper.words & lower.words) if upper.cells[c] == lower.cells[c]]
        if echoes := sum(1 << column for column in same):
            rows[index] = replace(rows[index], echoes=rows[index].echoes | echoes)
            rows[index + 1] = replace(lower, echoes=echoes)
    return rows, Spelling(units | durations, labels, frozenset(durations))


def _classify(line: int, cells: Sequence[Cell]) -> Row:
    numbers = words = gaps = 0
    ruled = True
    for column, cell in enumerate(cells):
        if not isinstance(cell, str) or parse_number(cell := cell.strip()):
            numbers |= 1 << column
        elif cell:
            ruled = ruled and is_rule(cell)
            if gap_reason(cell):
                gaps |= 1 << column
            else:
                words |= 1 << column
    if ruled and not numbers:
        return Row(line, cells)
    first = cells[0]
    return Row(line, cells, numbers, words, gaps, isinstance(first, str) and is_comment(first.strip()))


def _counts_across(row: Row) -> bool:
    """Whether the row heads a plate: a corner, and then 1, 2, 3 and so on to 6 or more."""
    if row.numbers & 1 or row.numbers.bit_count() < 6:
        return False
    return all(row.text(column) == str(count) for count, column in enumerate(columns_in(row.numbers), 1))


def _words(rows: Sequence[Row]) -> Iterator[tuple[int, int, str]]:
    """The row, column and text of every word with a digit in it."""
    for index, row in enumerate(rows):
        for column in columns_in(row.words):
            if any(map(str.isdigit, text := row.text(column))):
                yield index, column, text


def _count_as_number(rows: list[Row], index: int, column: int) -> None:
    row = rows[index]
    rows[index] = replace(row, numbers=row.numbers | 1 << column, words=row.words & ~(1 << column))


def _find_units(rows: list[Row]) -> dict[int, str]:
    """The unit of each column in which most cells have it. Those cells become numbers."""
    quantities: dict[int, list[tuple[int, str]]] = {}
    for index, column, text in _words(rows):
        if (unit := split_quantity(text)[1]) and any_statement(text):
            quantities.setdefault(column, []).append((index, unit))
    units = {}
    for column, cells in quantities.items():
        unit, count = Counter(unit for _, unit in cells).most_common(1)[0]
        stretch = rows[cells[0][0] :]
        if count > 1 and count * 2 > sum((row.numbers | row.words) >> column & 1 for row in stretch):
            units[column] = unit
            for index, other in cells:
                if other == unit and parse_number(without_unit(rows[index].text(column), unit)):
                    _count_as_number(rows, index, column)
    return units


def _admit_statements(rows: list[Row], units: dict[int, str]) -> frozenset[int]:
    """Bounds, ranges and the like become numbers, except in the columns returned, where they are labels."""
    columns: dict[int, dict[int, Statement]] = {}
    for index, column, text in _words(rows):
        if statement := parse_statement(without_unit(text, units.get(column))):
            columns.setdefault(column, {})[index] = statement
    for index in {index for cells in columns.values() for index in cells}:
        mask = sum(1 << column for column, cells in columns.items() if index in cells)
        if _names_bands(rows, index, mask):
            for column in columns_in(mask):
                del columns[column][index]
    alone = not any(row.numbers for row in rows)
    labels = frozenset(c for c, cells in columns.items() if cells and _are_labels(rows, c, cells, alone))
    for column in columns.keys() - labels:
        for index in columns[column]:
            _count_as_number(rows, index, column)
    return labels


def _admit_durations(rows: list[Row]) -> dict[int, str]:
    """The unit of each column of durations. Its cells become numbers."""
    columns: dict[int, list[int]] = {}
    for index, column, text in _words(rows):
        if ":" in text and parse_duration(text) is not None:
            columns.setdefault(column, []).append(index)
    units = {}
    for column, indexes in columns.items():
        stretch, own = rows[indexes[0] : indexes[-1] + 1], [rows[index] for index in indexes]
        among_numbers = sum(row.numbers >> column & 1 for row in stretch) * 4 > len(own)  # 59.80, 1:00.25
        if len(own) < 2 or len(own) * 2 <= sum(row.words >> column & 1 for row in stretch):
            continue
        others = columns_in(usual_columns([row.numbers for row in own]) & ~(1 << column))
        # A separator that leaves digits in other words has split the line wrongly.
        spare = any(
            row.words.bit_count() > 1 and re.search(r"\d[.,]\d", " ".join(map(str, row.cells[column + 1 :])))
            for row in own
        )
        alone = len(columns) == 1 and not spare and all(_only_counts(own, other, column) for other in others)
        name, texts = _name_above(rows, indexes[0], column), [row.text(column) for row in own]
        if unit := duration_unit(name, texts, alone or among_numbers):
            units[column] = unit
    for column in units:
        for index in columns[column]:
            _count_as_number(rows, index, column)
    return units


def _only_counts(rows: Sequence[Row], column: int, timed: int) -> bool:
    """Whether the column numbers the rows or, before the `timed` one, holds lanes, bibs or the like."""
    values = [value for row in rows if (value := row.value(column)) is not None]
    whole = all(value % 1 == 0 for value in values)
    return whole and (column < timed or all(later == earlier + 1 for earlier, later in pairwise(values)))


def _name_above(rows: Sequence[Row], index: int, column: int) -> str:
    return next((row.text(column) for row in reversed(rows[:index]) if row.words >> column & 1), "")


def _names_bands(rows: Sequence[Row], index: int, mask: int) -> bool:
    """Whether the row is a header such as "site, <5, 5-10", with nothing above those cells."""
    row, below = rows[index], rows[index + 1 : index + 2]
    covered = index > 0 and rows[index - 1].filled & mask == mask
    over_numbers = [column for other in below for column in columns_in(row.words & other.numbers)]
    named = any(
        (statement := parse_statement(row.text(column))) is None or statement.says is Says.BETWEEN
        for column in over_numbers
    )
    after_data = any(other.numbers for other in rows[max(index - 2, 0) : index])
    return named and not (row.numbers or covered or after_data) and row.filled.bit_count() > 1


def _are_labels(rows: Sequence[Row], column: int, cells: dict[int, Statement], alone: bool) -> bool:
    """Ranges are measurements only among numbers or bounds, or `alone` in a file without numbers."""
    top = min(cells)
    while top and rows[top - 1].numbers >> column & 1:
        top -= 1
    stretch = rows[top : max(cells) + 20]
    numbers = [value for row in stretch if (value := row.value(column)) is not None]
    words = sum(row.words >> column & 1 for row in stretch) - len(cells)
    ranges = sum(statement.says is Says.BETWEEN for statement in cells.values())
    if words > len(cells) + len(numbers) or (
        ranges > len(numbers) and names_labels(_name_above(rows, top, column))
    ):
        return True
    different = {rows[index].text(column): statement for index, statement in cells.items()}
    exact = [Statement(Says.EXACT, (number, Form.SILENT)) for number in set(numbers)]
    only_ranges = ranges == len(cells) and len(numbers) * 10 < ranges
    return not alone and (only_ranges or are_bands([*different.values(), *exact]))
