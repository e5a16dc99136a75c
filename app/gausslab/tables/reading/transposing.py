"""Tables with a variable in each row."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from gausslab.errors import InputError
from gausslab.tables.reading.layout.layout import Layout
from gausslab.tables.reading.layout.rows import columns_in
from gausslab.tables.reading.lists import share_between
from gausslab.tables.reading.numerals import Cell, cell_text
from gausslab.tables.reading.problems import MAX_COLUMNS, AmbiguousError
from gausslab.tables.reading.splitting import Record
from gausslab.tables.table import Omission, ReadOptions

_MOST_VARIABLES = 12


def is_transposed(layout: Layout | None, options: ReadOptions) -> bool:
    """Named rows of many numbers under no header are variables. Asks about other wide, short tables."""
    if options.transpose is not None:
        return options.transpose
    if layout is None or options.header or options.first_row or options.last_row:
        return False
    rows = layout.data
    length = max((row.numbers.bit_count() for row in rows), default=0)
    if not 0 < len(rows) <= _MOST_VARIABLES or length < max(4, len(rows) + 1):
        return False
    named = all(row.words == row.filled & -row.filled for row in rows)
    named = named and len({row.text(columns_in(row.words)[0]) for row in rows}) == len(rows)
    named = named and not any(row.text(columns_in(row.words)[0])[0].isdigit() for row in rows)
    values = np.full((len(rows), 100), np.nan)
    for numbers, row in zip(values, rows, strict=True):
        own = [row.value(column) for column in columns_in(row.numbers)[:100]]
        numbers[: len(own)] = np.array(own, np.float64)
    by_row, by_column = share_between(values), share_between(values.T)
    if not layout.heading.line and (len(rows) == 1 or (named and by_row > 0.8)):
        return True
    long = length >= 2 * len(rows) and by_column < (0.9 if named else 0.5) and not layout.heading.line
    if long or (named and by_row > 0.9 and len(rows) > 1):
        raise AmbiguousError(
            f"Each of the {len(rows)} rows from line {rows[0].line} could be a variable (--transpose) "
            "or an observation (--no-transpose).",
            (
                ("Variables in rows", replace(options, transpose=True)),
                ("Variables in columns", replace(options, transpose=False)),
            ),
        )
    return False


def transposed(records: Iterable[Record]) -> tuple[list[Record], tuple[Omission, ...]]:
    """The columns as rows, counted from 1, and the lines left out: titles and notes, which have few cells."""
    rows: list[tuple[int, list[Cell], int]] = []
    for line, cells in records:
        if filled := sum(cell_text(cell) != "" for cell in cells):
            rows.append((line, list(cells), filled))
        if len(rows) > MAX_COLUMNS:
            raise InputError(f"Only a table of up to {MAX_COLUMNS:,} rows can be transposed.")
    least = min(3, max((filled for _, _, filled in rows), default=0))
    notes = tuple(line for line, _, filled in rows if filled < least)
    columns = zip_longest(*(cells for _, cells, filled in rows if filled >= least), fillvalue="")
    omissions = (Omission("not a row of values", len(notes), notes[:100]),) if notes else ()
    return list(enumerate(columns, 1)), omissions
