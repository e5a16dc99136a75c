"""Whether the rows at either edge belong to the table: specifications, statistics and stray notes do not.

A row is doubted if its label is of another kind than the rest, or if it lies beyond a gap. A doubted row is
kept if its numbers fill the usual columns and lie among the others, unless it is a statistic of them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gausslab.core.arrays import Array, Integers
from gausslab.tables.reading.blocks import OPEN_COMMA, OPEN_POINT, State
from gausslab.tables.reading.grid import Grid
from gausslab.tables.reading.specifications import is_specification
from gausslab.tables.reading.words import gap_reason, is_statistic, is_total

_EDGE = 20  # the most rows that are doubted at one edge
_BEYOND_GAP = 6  # more rows than this beyond a gap are a further batch of readings
_SAMPLE = 400  # rows looked at, at each end and again spread through the table
_MANY = 4  # rows whose sum cannot be a coincidence


class Rows:
    """The grid's rows that are still in the table, as labels and measurements."""

    def __init__(
        self,
        grid: Grid,
        verdicts: NDArray[np.uint8],
        numeric: list[int],
        marks: Sequence[str | None],
        aside: frozenset[int],
    ) -> None:
        self.grid, self.verdicts, self._marks = grid, verdicts, marks
        size = len(verdicts)
        near = np.r_[: min(_SAMPLE, size), max(size - _SAMPLE, 0) : size, 0 : size : size // _SAMPLE + 1]
        self.sample: Integers = np.unique(near[verdicts[near] == State.ROW])
        numeric = [column for column in numeric if grid.has_values[column]]
        numbered = len(numeric) > 1 and self._counts_rows(numeric[0])
        self.measured = numeric[numbered:][:50]
        first = self.measured[0] if self.measured else 0
        labelling = sorted({*numeric, *grid.coded_columns} & set(range(first)) - aside)
        self.label_column = next((c for c in labelling if c not in grid.dropped), None)
        self._spoken = sorted({*labelling, first})

    def numbers(self, rows: Integers | slice, columns: list[int] | None = None) -> Array:
        """(columns, rows), with 1,234 read by its column's decimal mark."""
        parts = []
        for column in self.measured if columns is None else columns:
            values, codes = self.grid.values(column)[rows], self.grid.codes(column)
            if codes is not None:
                grouped = codes[rows] == (OPEN_POINT if self._marks[column] == "," else OPEN_COMMA)
                values = np.where(grouped, np.rint(values * grouped * 1000), values)
            parts.append(values)
        return np.array(parts)

    def label(self, row: int) -> str:
        texts = (self.grid.text(column, row) for column in self._spoken)
        return next((text for text in texts if text and not gap_reason(text)), "")

    def kind(self, row: int) -> str:
        """The shape of the row's label: P07 and Q12 are of one kind."""
        column = self.label_column
        if column is None:
            return "a" if self.label(row) else ""
        if self.grid.has_values[column] and not np.isnan(self.grid.values(column)[row]):
            return "0"
        text = self.grid.text(column, row) or self.label(row)
        return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+(?:[ .'-]+[^\W\d]+)*", "a", text))

    def lie_among(self, rows: Integers, core: Integers, chance: float) -> NDArray[np.bool_]:
        """(columns, rows): whether each number is missing, or as near as a further reading would be."""
        values, among = self.numbers(rows), []
        for own, others in zip(values, self.numbers(core), strict=True):
            others = others[~np.isnan(others)]
            reach, freedom = np.inf, len(others) - 1
            if freedom > 0:
                student = np.sqrt(freedom * (chance ** (-2 / freedom) - 1))  # a bound on the quantile of t
                reach = max(student * others.std(ddof=1), 2 * np.abs(others - others.mean()).max())
            centre = others.mean() if len(others) else 0.0
            among.append(~(np.abs(own - centre) > (reach or max(abs(centre) / 2, 1))))
        return np.array(among, np.bool_).reshape(-1, len(rows))

    def _counts_rows(self, column: int) -> bool:
        values = self.grid.values(column)[self.sample[:_SAMPLE]]
        values = values[~np.isnan(values)]
        return len(values) > 1 and bool((values[1:] == values[:-1] + 1).mean() > 0.6)


def strangers(rows: Rows, top: bool, bottom: bool) -> Iterator[tuple[int, str]]:
    """Each row that does not belong, and whether it is a "specification", a "summary" or a "stray"."""
    sample = rows.sample
    if len(sample) < 2 or not rows.measured:
        return
    kinds = {row: rows.kind(row) for row in (*sample[: 3 * _EDGE].tolist(), *sample[-3 * _EDGE :].tolist())}
    plain = [kind for row, kind in kinds.items() if not _is_term(rows.label(row))]
    usual, count = Counter(plain).most_common(1)[0] if plain else ("a", 0)
    uniform = count > 1 and count >= 0.6 * len(plain) and (not usual or "0" in usual)
    foreign = {row for row, kind in kinds.items() if kind != usual and (uniform or not kind) and count > 1}
    if len(foreign & set(sample[_EDGE:-_EDGE].tolist())) > 2:
        foreign = set()
    edges = [sample[::-1]] * bottom + [sample] * top
    doubts = [_doubted(rows, edge, foreign) for edge in edges]
    core = np.setdiff1d(sample, [row for doubted, _ in doubts for row in doubted])
    if not core.size:  # every row is doubted from one side or the other
        core = np.array([row for row in kinds if not _is_term(rows.label(row))], np.int64)
    for edge, (doubted, apart) in zip(edges, doubts, strict=True):
        if core.size:
            yield from _judge(rows, doubted, apart, foreign, core)
        outermost = int(edge[min(len(doubted), len(edge) - 1)])
        others = core[core != outermost]
        if (rows.label(outermost) or edge is not sample) and _is_sum(rows, outermost, others, doubts):
            yield outermost, "summary"


def _is_term(label: str) -> bool:
    return is_total(label) or is_statistic(label) or is_specification(label)


def _is_unmistakable(label: str) -> bool:
    everyday = label.lower() in ("target", "upper", "lower")
    return is_total(label) or (is_specification(label) and not everyday)


def _doubted(rows: Rows, inwards: Integers, foreign: set[int]) -> tuple[list[int], set[int]]:
    """The doubted rows from the edge inwards, and those of them that lie beyond a gap."""
    edge = inwards[: min(_EDGE, len(inwards) - 1)].tolist()
    apart: set[int] = set()
    for depth, row in enumerate(edge[:_BEYOND_GAP], 1):
        low, high = sorted((row, int(inwards[depth])))
        if (rows.verdicts[low:high] == State.EMPTY).any() and depth * 2 < len(inwards):
            apart = set(edge[:depth])
    if apart:
        inner = inwards[len(apart) :]
        span = rows.verdicts[inner.min() : inner.max()]
        apart = set() if (span == State.EMPTY).any() else apart  # gaps are usual here
    labels = [rows.label(row) for row in inwards[: 3 * _EDGE].tolist()]
    terms = [_is_term(label) and labels.count(label) == 1 for label in labels]
    depth = 0
    while depth < len(edge) and (
        edge[depth] in foreign or edge[depth] in apart or any(terms[depth : depth + 2])
    ):
        depth += 1
    # Max may be a person's name, unless it stands apart or with other statistics.
    sure = sum(terms[:depth]) > 1 or any(map(_is_unmistakable, labels[:depth]))
    while depth and not sure and edge[depth - 1] not in foreign | apart:
        depth -= 1
    return edge[:depth], apart


def _judge(
    rows: Rows, doubted: list[int], apart: set[int], foreign: set[int], core: Integers
) -> Iterator[tuple[int, str]]:
    if not doubted:
        return
    values, others = rows.numbers(np.array(doubted)), rows.numbers(core)
    always = ~np.isnan(others).any(axis=1)
    averages = [_is_mean(own, others) for own in values.T] if len(core) < _SAMPLE else [False] * len(doubted)
    noted = any(rows.label(row) and np.isnan(own).all() for row, own in zip(doubted, values.T, strict=True))
    batch = len(apart) > 2 and not any(averages) and not noted
    for row, own, average in zip(doubted, values.T, averages, strict=True):
        label, odd = rows.label(row), row in foreign or (noted and row in apart)
        if is_specification(label):
            yield row, "specification"
        elif is_total(label) or is_statistic(label) or (average and not any(map(str.isdigit, label))):
            yield row, "summary"
        elif np.isnan(own).all():
            marked = any(rows.grid.text(column, row) for column in rows.measured)
            beside = rows.grid.has_number[row] and not marked and not rows.kind(row)  # in a column of its own
            if row in apart and row > core[-1] and ((label and odd) or beside):
                yield row, "stray"
        elif odd or (row in apart and not batch and not (rows.kind(row) and len(apart) == len(doubted))):
            blank = np.isnan(own) & always & [not rows.grid.text(column, row) for column in rows.measured]
            among = rows.lie_among(np.array([row]), core, 1e-3 if odd else 1e-7)[:, 0][~np.isnan(own)]
            if among.mean() <= 0.5 or (blank.any() and (odd or row > core[-1]) and (label or row in apart)):
                yield row, "stray"


def _decimals(values: Array) -> int:
    return next(
        (places for places in range(12) if np.allclose(values, values.round(places), 1e-12, 0, True)), 12
    )


def _is_mean(own: Array, others: Array) -> bool:
    """To all its digits, of which there are too many for a coincidence."""
    chance = 1.0
    for value, column in zip(own, others, strict=True):
        column = column[~np.isnan(column)]
        if len(column) > 2 and not np.isnan(value) and column.std():
            step = 10.0 ** -max(_decimals(np.array([value])), places := _decimals(column))
            if abs(value - column.mean()) > step * 0.501:
                return False
            chance *= 0 if step < 10.0**-places else min(step / column.std(), 1)
    return chance < 1e-4


def _is_sum(rows: Rows, row: int, sample: Integers, doubts: list[tuple[list[int], set[int]]]) -> bool:
    """Whether most of the row's numbers are the sums of the other rows, as far as rounding allows."""
    if len(sample) < _MANY - (len(rows.measured) > 1):
        return False
    own, others = rows.numbers(np.array([row]))[:, 0], rows.numbers(sample)
    largest = np.fmax.reduce(np.abs(others), axis=1)
    large = np.abs(own) >= largest * (1.1 if rows.label(row) else 3)
    if not large.any() or (not rows.label(row) and len(sample) <= _MANY):
        return False
    included = rows.verdicts == State.ROW
    included[[row, *(other for doubted, _ in doubts for other in doubted)]] = False
    sums = np.nansum(rows.numbers(np.flatnonzero(included)), axis=1)
    steps = np.array([10.0 ** -_decimals(column) for column in others])
    slack = np.minimum(steps * np.sqrt(included.sum()), np.abs(own) * 1e-3) * bool(rows.label(row))
    equal = large & (own != 0) & (np.abs(own - sums) <= slack + np.abs(own) * 1e-12)
    return bool(equal.any() and equal.sum() * 2 >= large.sum() and equal.sum() * 3 >= len(own))


def subtotals(rows: Rows, labelled: Integers) -> Iterator[int]:
    """Of rows labelled like "A total" or "Mean", those that hold the sum or the mean of the rows above."""
    start = end = 0
    for row in labelled.tolist():
        if (rows.verdicts[end:row] == State.ROW).any():
            start = end
        above = start + np.flatnonzero(rows.verdicts[start:row] == State.ROW)
        end = row + 1
        if len(above) > 1 and rows.measured:
            own, others = rows.numbers(np.array([row]))[:, 0], rows.numbers(above)
            sums, counts = np.nansum(others, axis=1), np.maximum((~np.isnan(others)).sum(axis=1), 1)
            step = 0.501 * 10.0 ** -_decimals(own)
            equal = (np.abs(own - sums) <= step) | (np.abs(own - sums / counts) <= step)
            if equal.any() and equal.sum() * 2 >= np.count_nonzero(~np.isnan(own)):
                yield row
