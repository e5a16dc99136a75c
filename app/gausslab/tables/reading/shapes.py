"""Reads many cells at once by their shape: <12.5 and <98.1 have their digits in the same places."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gausslab.core.arrays import Array, Integers
from gausslab.tables.reading.numerals import Form, parse_number
from gausslab.tables.reading.statements import Says, match_statement
from gausslab.tables.reading.words import without_unit

_ALIKE = bytes.maketrans(b"0123456789", b"1111111111")
_SIMPLE = re.compile(r"[-+]?1{1,30}(?:[.,]1{1,30})?(?:[eE][-+]?11?)?")
_FEWEST = 8  # cells of one shape that are worth reading together


class Numbers(NamedTuple):
    values: Array
    forms: NDArray[np.int8]


def read_alike(cells: list[str], unit: str | None) -> Iterator[tuple[Integers, Says, list[Numbers]]]:
    """For each common shape, which cells have it, what they say, and their numbers.

    Gives what `parse_statement` would. Cells that it passes over are left to that.
    """
    joined = "\n".join(cells).encode()
    places, shapes = pd.factorize(np.array(joined.translate(_ALIKE).split(b"\n"), object))
    if len(places) != len(cells):
        return
    data = np.frombuffer(joined, np.uint8)
    starts = np.concatenate(([0], np.flatnonzero(data == ord("\n")) + 1))
    order, ends = np.argsort(places, kind="stable"), np.cumsum(sizes := np.bincount(places))
    for index in np.flatnonzero(sizes >= _FEWEST):
        shape = shapes[index].decode()
        if (parts := _parts(shape, unit)) is None:
            continue
        says, spans = parts
        rows = order[ends[index] - sizes[index] : ends[index]]
        numbers, sound = [], np.ones(len(rows), np.bool_)
        for low, high in spans:
            text = shape[low:high]
            digits = data[(starts[rows] + len(shape[:low].encode()))[:, None] + np.arange(len(text))]
            zero_first = digits[:, text.index("1")] == ord("0")
            numbers.append(_numbers(digits, text, zero_first))
            if says is Says.BETWEEN and text.lstrip("+-").startswith("11"):
                sound &= ~zero_first
        if says is Says.BETWEEN:
            sound &= numbers[0].values <= numbers[1].values
        elif says is Says.CONCISE:
            places_after = len(re.split("[.,]", shape[slice(*spans[0])] + ".")[1])
            numbers = [
                _settled(numbers[0]),
                Numbers(numbers[1].values / 10**places_after, numbers[1].forms * 0),
            ]
        elif len(numbers) == 2:
            sound &= numbers[1].values >= 0
        yield rows[sound], says, [Numbers(values[sound], forms[sound]) for values, forms in numbers]


def _parts(shape: str, unit: str | None) -> tuple[Says, list[tuple[int, int]]] | None:
    text = without_unit(shape.rstrip(), unit)
    if not shape.startswith(text):
        return None
    if _SIMPLE.fullmatch(text):
        return Says.EXACT, [(0, len(text))]
    if (matched := match_statement(text)) is None:
        return None
    says, match = matched
    spans = [match.span(group) for group, part in enumerate(match.groups(), 1) if part]
    simple = all(_SIMPLE.fullmatch(text[low:high]) for low, high in spans)
    exact_scale = says is not Says.CONCISE or (len(spans) == 2 and len(text) < 22)
    return (says, spans) if simple and exact_scale else None


def _numbers(digits: NDArray[np.uint8], shape: str, zero_first: NDArray[np.bool_]) -> Numbers:
    digits[digits == ord(",")] = ord(".")
    number = parse_number(shape)
    assert number is not None
    numbers = Numbers(
        digits.view(f"S{len(shape)}")[:, 0].astype(np.float64), np.full(len(digits), number[1], np.int8)
    )
    return numbers._replace(
        forms=np.where(zero_first, _settled(numbers).forms, numbers.forms)
    )  # 0.125 is not 125


def _settled(numbers: Numbers) -> Numbers:
    forms = numbers.forms.copy()
    forms[forms == Form.POINT_OR_GROUP] = Form.POINT
    forms[forms == Form.COMMA_OR_GROUP] = Form.COMMA
    return numbers._replace(forms=forms)
