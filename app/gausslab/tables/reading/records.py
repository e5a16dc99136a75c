"""Reads rows that are already split into cells: a sheet's, or those of text that was reshaped."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

from gausslab.tables.reading.assembly import assemble
from gausslab.tables.reading.blocks import Plan, block_of
from gausslab.tables.reading.decimal_marks import column_marks
from gausslab.tables.reading.grid import Grid
from gausslab.tables.reading.layout.finder import Body
from gausslab.tables.reading.layout.heading import Heading
from gausslab.tables.reading.layout.layout import Layout, lay_out, require
from gausslab.tables.reading.layout.rows import classify, usual_columns
from gausslab.tables.reading.problems import check_width
from gausslab.tables.reading.splitting import Record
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
    plan = Plan(layout.width, layout.spelling, options.decimal)
    grid = Grid(layout.width, first, max(last_line - first + 1, 0))
    rows = (record for record in records if record[0] >= first)
    while batch := list(islice(rows, _BLOCK_CELLS // layout.width)):
        start, end = grid.next_line, batch[-1][0]
        grid.add(
            block_of([(line - start, cells) for line, cells in batch], end + 1 - start, plan),
            options.last_row,
        )
        progress(end / last_line)
    marks = (
        [options.decimal] * layout.width if options.decimal else column_marks(grid.forms, options.separator)
    )
    return assemble(grid, layout, marks, name, options)


def read_named(
    records: Sequence[Record],
    names: Sequence[str],
    units: Sequence[str],
    name: str,
    options: ReadOptions,
    progress: Progress,
) -> Table:
    """Rows that need no finding, and whose names are known."""
    check_width(len(names))
    rows, spelling = classify(records[: _BLOCK_CELLS // 5 // len(names)])
    numbers = usual_columns([row.numbers for row in rows])
    heading = Heading(options.first_row or 1, 0, tuple(names), tuple(units))
    layout = Layout(rows, Body(0, 0, len(names), numbers, 0), heading, len(names), spelling)
    table = read_records(records, records[-1][0], layout, name, options, progress)
    return replace(table, options=replace(table.options, header=None))


def read_transposed(records: Iterable[Record], name: str, options: ReadOptions, progress: Progress) -> Table:
    """The file's columns stand for lines from here on."""
    rows, omissions = transposed(records)
    options = replace(options, transpose=True)
    layout = require(survey(lambda: rows, len(rows[0][1]) if rows else 0, options), name, options)
    table = read_records(rows, len(rows), layout, name, options, progress)
    return replace(table, omissions=omissions + table.omissions)
