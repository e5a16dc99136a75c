"""A run of rows with its cells sorted into numbers and texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import repeat, zip_longest
from math import isfinite, nan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gausslab.tables.reading.decimal_marks import Forms, no_forms
from gausslab.tables.reading.durations import parse_duration
from gausslab.tables.reading.layout.rows import Spelling
from gausslab.tables.reading.numerals import Cell, Form, parse_number
from gausslab.tables.reading.splitting import Record
from gausslab.tables.reading.statements import Statement, parse_statement
from gausslab.tables.reading.words import MISSING, without_unit

# A cell's code is 0 for a number or a gap, k > 0 for its column's k-th text, or one of these.
OPEN_POINT, OPEN_COMMA = -1, -2  # 1.234 and 1,234, held as 1.234 until the decimal mark is known
_ONCE = repeat(1)
OPEN = {Form.POINT_OR_GROUP: OPEN_POINT, Form.COMMA_OR_GROUP: OPEN_COMMA}
Texts = dict[int, tuple[NDArray[np.int32], list[str]]]  # codes and texts of the columns that have any
# What a cell says beyond its first number, the second number, and that number's code. All 0 for a plain cell.
DETAIL = np.dtype([("says", np.int8), ("second", np.float64), ("code", np.int8)])
Details = NDArray[np.void]


class State(IntEnum):
    ROW = 0
    EMPTY = 1
    NOTE = 2  # a short line without numbers
    LONG = 3  # more cells than the table has columns
    SHORT = 4  # set out with spaces, and which cell is missing cannot be told
    EXTRA = 5  # just one cell more than the table has columns


@dataclass(frozen=True)
class Plan:
    """How cells are to be read."""

    width: int
    spelling: Spelling
    decimal: str | None  # if the user gave it, numbers with the other mark are no numbers
    spaced: bool = False
    dropped: frozenset[int] = frozenset()  # columns of text that are no longer kept

    @property
    def refused(self) -> Form | None:
        return {".": Form.COMMA, ",": Form.POINT}.get(self.decimal or "")


@dataclass(frozen=True)
class Block:
    offsets: NDArray[np.int32]  # each row's line, counted from the block's first
    line_count: int
    states: NDArray[np.uint8]
    values: NDArray[np.float64]  # (columns, rows); NaN where there is no number
    has_number: NDArray[np.bool_]  # per row
    texts: Texts
    forms: Forms
    unexamined: Sequence[int] = ()  # columns whose spelling is not counted in `forms`
    details: dict[int, Details] = field(default_factory=dict)  # of the columns that have any


class Cells(NamedTuple):
    """One column of a block."""

    values: list[float]
    codes: list[int]
    texts: list[str]
    forms: list[int]  # how many numbers have each Form
    details: Details | None


def read_cells(cells: Iterable[Cell], column: int, plan: Plan, times: Iterable[int] = _ONCE) -> Cells:
    """Each cell stands for `times` equal ones."""
    values: list[float] = []
    codes, forms = [], [0] * len(Form)
    texts: dict[str, int] = {}
    statements: dict[int, Statement] = {}
    unit, refused = plan.spelling.units.get(column), plan.refused
    stating, timed = column not in plan.spelling.labels, column in plan.spelling.durations
    for cell, count in zip(cells, times, strict=False):
        value, code = nan, 0
        if not isinstance(cell, str) and isfinite(cell):
            value = cell
        elif (text := str(cell).strip()) in texts:
            code = texts[text]
        elif text not in MISSING:
            number = parse_number(text)
            if number is None and unit:
                number = parse_number(without_unit(text, unit))
            if number is None and timed and (seconds := parse_duration(text)) is not None:
                number = seconds, Form.SILENT
            if number is None and stating:
                statement = parse_statement(without_unit(text, unit))
                if statement and refused not in (statement.first[1], statement.second[1]):
                    number, statements[len(values)] = statement.first, statement
                    forms[statement.second[1]] += count
            if number is None or number[1] is refused:
                code = texts[text] = len(texts) + 1
            else:
                value, form = number
                forms[form] += count
                code = OPEN.get(form, 0)
        values.append(value)
        codes.append(code)
    details = None
    if statements:
        details = np.zeros(len(values), DETAIL)
        rows = [(says, second, OPEN.get(form, 0)) for says, _, (second, form) in statements.values()]
        details[list(statements)] = np.array(rows, DETAIL)
    return Cells(values, codes, list(texts), forms, details)


def block_of(records: Sequence[Record], line_count: int, plan: Plan) -> Block:
    """Reads any rows, however uneven, cell by cell. Their lines count from 0."""
    width = plan.width
    filled = np.array([index for index, (_, cells) in enumerate(records) if cells], np.intp)
    rows = [cells for _, cells in records if cells]
    values = np.full((width, len(records)), nan)
    texts: Texts = {}
    details: dict[int, Details] = {}
    forms = no_forms(width)
    for column, cells in enumerate(zip_longest(*(cells[:width] for cells in rows), fillvalue="")):
        if column not in plan.dropped:
            values[column, filled], codes, words, forms[column], stated = read_cells(cells, column, plan)
            if stated is not None:
                details[column] = np.zeros(len(records), DETAIL)
                details[column][filled] = stated
            if any(codes):
                texts[column] = np.zeros(len(records), np.int32), words
                texts[column][0][filled] = codes
    has_number = ~np.isnan(values).all(axis=0)
    states = np.full(len(records), State.EMPTY, np.uint8)
    states[filled] = [
        State.ROW if numeric and len(cells) == width else _state(cells, numeric, plan)
        for cells, numeric in zip(rows, has_number[filled].tolist(), strict=True)
    ]
    offsets = np.array([line for line, _ in records], np.int32)
    return Block(offsets, line_count, states, values, has_number, texts, forms, details=details)


def _state(cells: Sequence[Cell], has_number: bool, plan: Plan) -> State:
    texts = [str(cell).strip() for cell in cells]
    if not any(texts):
        return State.EMPTY
    beyond = [text for text in texts[plan.width :] if text]
    if beyond and not beyond[0].startswith("#"):
        return State.EXTRA if len(beyond) == 1 and has_number else State.LONG
    if len(cells) >= plan.width:
        return State.ROW
    if not has_number:
        return State.NOTE
    return State.SHORT if plan.spaced else State.ROW
