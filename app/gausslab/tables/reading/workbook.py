"""Reads the table of a workbook."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from gausslab.errors import InputError
from gausslab.tables.reading.assembly import assemble
from gausslab.tables.reading.blocks import Plan, block_of
from gausslab.tables.reading.decimal_marks import column_marks
from gausslab.tables.reading.grid import Grid
from gausslab.tables.reading.layout.layout import Layout, lay_out, require
from gausslab.tables.reading.sheets import Sheet, Workbook
from gausslab.tables.reading.splitting import Record
from gausslab.tables.table import ReadOptions, Table

_BLOCK_CELLS = 30_000
_SAMPLE_ROWS = 20_000


def read_workbook(data: bytes, name: str, options: ReadOptions, progress: Callable[[float], None]) -> Table:
    book = Workbook(data, name, lambda: progress(0.0))
    sheet, surveyed = choose_sheet(book, options)
    layout = require(surveyed, name, options)
    first = layout.heading.first_row
    plan = Plan(layout.width, layout.spelling, options.decimal)
    grid = Grid(layout.width, first, max(sheet.last_line - first + 1, 0))
    rows = islice(sheet.rows(), first - 1, None)
    while batch := list(islice(rows, _BLOCK_CELLS // layout.width)):
        records = [(offset, cells) for offset, (_, cells) in enumerate(batch)]
        grid.add(block_of(records, len(batch), plan), options.last_row)
        progress(batch[-1][0] / sheet.last_line)
    marks = [options.decimal] * layout.width if options.decimal else column_marks(grid.forms, None)
    table = assemble(grid, layout, marks, name, options)
    understood = replace(table.options, sheet=sheet.name, encoding=None, separator=None)
    return replace(table, options=understood, sheets=book.names)


def choose_sheet(book: Workbook, options: ReadOptions) -> tuple[Sheet, Layout | None]:
    """The first sheet with a real table; a cover sheet with a few numbers counts only if there is none."""
    best: tuple[float, str] | None = None
    names = book.names if options.sheet is None else (options.sheet,)
    for wanted in names:
        sheet = book.sheet(wanted)
        layout = _survey(sheet.rows, sheet.cells.width, options)
        real = layout and len(layout.data) > 2 and (layout.heading.line or not layout.body.words)
        if real or len(names) == 1:
            return sheet, layout
        weight = layout.body.weight if layout else -1
        if best is None or weight > best[0]:
            best = weight, wanted
        del sheet  # so that only one is in memory
    if best is None:
        raise InputError("The workbook has no worksheet.")
    return choose_sheet(book, replace(options, sheet=best[1]))


def _survey(rows: Callable[[], Iterator[Record]], width: int, options: ReadOptions) -> Layout | None:
    start = options.first_row or options.header or 0
    for cells in (_BLOCK_CELLS // 5, _BLOCK_CELLS * 10):
        count = min(max(cells // max(width, 1), 20), _SAMPLE_ROWS)
        first = islice(rows(), start + count)
        sample = [row for row in first if row[0] <= count or row[0] > start - 5 or row[0] == options.header]
        layout = lay_out(sample, options)
        if len(sample) < count or (layout and layout.body.stop > len(layout.rows) - 5):
            break
    return layout
