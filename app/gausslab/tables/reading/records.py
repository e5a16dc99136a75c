"""Reads rows that are already split into cells: a sheet's, or those of text that was reshaped."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import islice

from gausslab.core.progress import unwatched
from gausslab.tables.reading.assembly import assemble
from gausslab.tables.reading.blocks import Plan, block_of
from gausslab.tables.reading.decimal_marks import column_marks
from gausslab.tables.reading.grid import Grid
from gausslab.tables.reading.layout.finder import Body
from gausslab.tables.reading.layout.heading import Heading
from gausslab.tables.reading.layout.layout import Layout, lay_out, require
from gausslab.tables.reading.layout.rows import classify, usual_columns
from gausslab.tables.reading.logs import Log
from gausslab.tables.reading.problems import check_width
from gausslab.tables.reading.splitting import Record
from gausslab.tables.reading.text import Text
from gausslab.tables.reading.transposing import transposed
from gausslab.tables.table import ReadOptions, Table

Progress = Callable[[float], None]
_BLOCK_CELLS = 30_000
_SAMPLE_ROWS = 20_000


def survey(records: Callable[[], Iterable[Record]], width: int, options: ReadOptions) -> Layout | None:
    start = options.first_row or options.header or 0
    for cells in (_BLOCK_CELLS // 5, _BLOCK_CELLS * 10):
        count = min(max(cells // max(width, 1), 20), _SAMPLE_ROWS)
        first = islice(records(), start + count)
        sample = [row for row in first if row[0] <= count or row[0] > start - 5 or row[0] == options.header]
        layout = lay_out(sample, options)
        if len(sample) < count or (layout and layout.body.stop > len(layout.rows) - 5):
            break
    return layout


def read_records(
    records: Iterable[Record],
    last_line: int,
    layout: Layout,
    name: str,
    options: ReadOptions,
    progress: Progress,
) -> Table:
    first = layout.heading.first_row
    grid = Grid(layout.width, first, max(last_line - first + 1, 0))
    _add(grid, records, layout, options, lambda line: progress(line / last_line))
    return _assembled(grid, layout, name, options)


def read_named(
    records: Sequence[Record], names: Sequence[str], name: str, options: ReadOptions, progress: Progress
) -> Table:
    """Rows that need no finding, and whose names are known."""
    layout = _named_layout(records, names, options)
    return _headless(read_records(records, records[-1][0], layout, name, options, progress))


class LogRows:
    """The rows of a labelled log, to which more lines can be added."""

    def __init__(self, log: Log, name: str, options: ReadOptions, progress: Progress) -> None:
        self._log, self._name, self._options = log, name, options
        self._layout = _named_layout(log.records, log.names, options)
        self._grid = Grid(self._layout.width, self._layout.heading.first_row, len(log.records))
        finished = log.take_finished()
        self.settled = len(finished) >= _sampled_rows(log.names)
        _add(self._grid, finished, self._layout, options, lambda line: progress(line / log.lines))

    @property
    def lines(self) -> int:
        return self._log.lines

    def add(self, text: Text) -> bool:
        if not self._log.add(line.decode() for piece in text.pieces(1 << 16) for line in piece.splitlines()):
            return False
        _add(self._grid, self._log.take_finished(), self._layout, self._options, unwatched)
        return True

    def table(self, last: bool) -> Table:
        grid, unfinished = self._grid, self._log.records
        if not last:
            grid = deepcopy(grid) if unfinished else grid.lent()
        layout = replace(self._layout, heading=replace(self._layout.heading, units=tuple(self._log.units)))
        _add(grid, unfinished, layout, self._options, unwatched)
        return _headless(_assembled(grid, layout, self._name, self._options))


def _add(
    grid: Grid, records: Iterable[Record], layout: Layout, options: ReadOptions, reached: Progress
) -> None:
    plan = Plan(layout.width, layout.spelling, options.decimal)
    rows = (record for record in records if record[0] >= layout.heading.first_row)
    while batch := list(islice(rows, _BLOCK_CELLS // layout.width)):
        start, end = grid.next_line, batch[-1][0]
        grid.add(
            block_of([(line - start, cells) for line, cells in batch], end + 1 - start, plan),
            options.last_row,
        )
        reached(end)


def _assembled(grid: Grid, layout: Layout, name: str, options: ReadOptions) -> Table:
    marks = (
        [options.decimal] * layout.width if options.decimal else column_marks(grid.forms, options.separator)
    )
    return assemble(grid, layout, marks, name, options)


def _sampled_rows(names: Sequence[str]) -> int:
    return _BLOCK_CELLS // 5 // len(names)


def _named_layout(records: Sequence[Record], names: Sequence[str], options: ReadOptions) -> Layout:
    check_width(len(names))
    rows, spelling = classify(records[: _sampled_rows(names)])
    numbers = usual_columns([row.numbers for row in rows])
    heading = Heading(options.first_row or 1, 0, tuple(names), ())
    return Layout(rows, Body(0, 0, len(names), numbers, 0), heading, len(names), spelling)


def _headless(table: Table) -> Table:
    return replace(table, options=replace(table.options, header=None))


def read_transposed(records: Iterable[Record], name: str, options: ReadOptions, progress: Progress) -> Table:
    """The file's columns stand for lines from here on."""
    rows, omissions = transposed(records)
    options = replace(options, transpose=True)
    layout = require(survey(lambda: rows, len(rows[0][1]) if rows else 0, options), name, options)
    table = read_records(rows, len(rows), layout, name, options, progress)
    return replace(table, omissions=omissions + table.omissions)
