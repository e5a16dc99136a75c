"""A run of rows with its cells sorted into numbers and texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import repeat, zip_longest
from math import isfinite, nan

import numpy as np
from numpy.typing import NDArray

from gausslab.tables.reading.decimal_marks import Forms, no_forms
from gausslab.tables.reading.numerals import Cell, Form, parse_number
from gausslab.tables.reading.splitting import Record
from gausslab.tables.reading.words import MISSING, split_quantity

# A cell's code is 0 for a number or a gap, k > 0 for its column's k-th text, or one of these.
OPEN_POINT, OPEN_COMMA = -1, -2  # 1.234 and 1,234, held as 1.234 until the decimal mark is known
_ONCE = repeat(1)
_OPEN = {Form.POINT_OR_GROUP: OPEN_POINT, Form.COMMA_OR_GROUP: OPEN_COMMA}
Texts = dict[int, tuple[NDArray[np.int32], list[str]]]  # codes and texts of the columns that have any


class State(IntEnum):
    ROW = 0
    EMPTY = 1
    NOTE = 2  # a short line without numbers
    LONG = 3  # more cells than the table has columns
    SHORT = 4  # set out with spaces, and which cell is missing cannot be told


@dataclass(frozen=True)
class Plan:
    """How cells are to be read."""

    width: int
    units: dict[int, str]  # to take off the numbers of these columns
    decimal: str | None  # if the user gave it, numbers with the other mark are no numbers
    spaced: bool = False
    dropped: frozenset[int] = frozenset()  # columns of text that are no longer kept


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


def read_cells(
    cells: Iterable[Cell], column: int, plan: Plan, times: Iterable[int] = _ONCE
) -> tuple[list[float], list[int], list[str], list[int]]:
    """One column's values, codes, texts and count of each form. Each cell stands for `times` equal ones."""
    values, codes, forms = [], [], [0] * len(Form)
    texts: dict[str, int] = {}
    unit = plan.units.get(column)
    refused = {".": Form.COMMA, ",": Form.POINT}.get(plan.decimal or "")
    for cell, count in zip(cells, times, strict=False):
        value, code = nan, 0
        if not isinstance(cell, str) and isfinite(cell):
            value = cell
        elif (text := str(cell).strip()) in texts:
            code = texts[text]
        elif text not in MISSING:
            number = parse_number(text)
            if number is None and unit and (quantity := split_quantity(text))[1] == unit:
                number = parse_number(quantity[0])
            if number is None or number[1] is refused:
                code = texts[text] = len(texts) + 1
            else:
                value, form = number
                forms[form] += count
                code = _OPEN.get(form, 0)
        values.append(value)
        codes.append(code)
    return values, codes, list(texts), forms


def block_of(records: Sequence[Record], line_count: int, plan: Plan) -> Block:
    """Reads any rows, however uneven, cell by cell. Their lines count from 0."""
    width = plan.width
    filled = np.array([index for index, (_, cells) in enumerate(records) if cells], np.intp)
    rows = [cells for _, cells in records if cells]
    values = np.full((width, len(records)), nan)
    texts: Texts = {}
    forms = no_forms(width)
    for column, cells in enumerate(zip_longest(*(cells[:width] for cells in rows), fillvalue="")):
        if column not in plan.dropped:
            values[column, filled], codes, words, forms[column] = read_cells(cells, column, plan)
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
    return Block(offsets, line_count, states, values, has_number, texts, forms)


def _state(cells: Sequence[Cell], has_number: bool, plan: Plan) -> State:
    texts = [str(cell).strip() for cell in cells]
    if not any(texts):
        return State.EMPTY
    beyond = [text for text in texts[plan.width :] if text]
    if beyond and not beyond[0].startswith("#"):
        return State.LONG
    if len(cells) >= plan.width:
        return State.ROW
    if not has_number:
        return State.NOTE
    return State.SHORT if plan.spaced else State.ROW
