"""Reads .xlsx, .xls and .ods workbooks."""

import datetime
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from gausslab.errors import InputError
from gausslab.tables.reading.assembly import assemble
from gausslab.tables.reading.blocks import Plan, block_of
from gausslab.tables.reading.decimal_marks import column_marks
from gausslab.tables.reading.grid import Grid
from gausslab.tables.reading.layout.layout import Layout, lay_out, require
from gausslab.tables.reading.numerals import Cell
from gausslab.tables.reading.problems import MAX_SHEET_CELLS, check_size, excerpt
from gausslab.tables.reading.splitting import Record
from gausslab.tables.table import ReadOptions, Table

_BLOCK_CELLS = 30_000
_TOO_LARGE = (
    f"spans more than the limit of {MAX_SHEET_CELLS:,} cells. Delete any stray cell far from the table."
)
_PLAIN = (float, str)


@contextmanager
def open_workbook(file: BinaryIO, name: str) -> Iterator[CalamineWorkbook]:
    try:
        if zipfile.is_zipfile(file):
            _check_archive(file, name)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            yield book
    except PasswordError:
        raise InputError(f"{name} is protected by a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile) as error:
        if "Cell limit" in str(error):
            raise InputError(f"A sheet of {name} {_TOO_LARGE}") from None
        raise InputError(f"{name} is damaged, or is not an .xlsx, .xls or .ods workbook.") from None


def _check_archive(file: BinaryIO, name: str) -> None:
    with zipfile.ZipFile(file) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), name)


def sheet_names(book: CalamineWorkbook) -> tuple[str, ...]:
    """The worksheets, with the hidden ones last."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return tuple(sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible))


def _load_sheet(book: CalamineWorkbook, wanted: str) -> CalamineSheet:
    """By name, in any letter case, or by its place among the sheets."""
    names = sheet_names(book)
    known = {str(place): name for place, name in enumerate(book.sheet_names, 1) if name in names}
    known |= {name.strip().casefold(): name for name in names}
    found = wanted if wanted in names else known.get(wanted.strip().casefold())
    if found is None:
        listed = ", ".join(f'"{excerpt(name)}"' for name in names[:20])
        raise InputError(f'There is no sheet "{excerpt(wanted)}". The sheets are {listed}.')
    sheet = book.get_sheet_by_name(found, load_merged_cells=False)
    if sheet.height * sheet.width > MAX_SHEET_CELLS:
        raise InputError(f'Sheet "{excerpt(found)}" {_TOO_LARGE}')
    return sheet


def sheet_rows(sheet: CalamineSheet, first_line: int = 1) -> Iterator[Record]:
    """The rows, numbered as the spreadsheet numbers them."""
    if sheet.start is None:
        return
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for line, row in enumerate(rows, 1):
        if line >= first_line:
            cells = row if row.count("") < len(row) else ()
            yield line, [cell if isinstance(cell, _PLAIN) else _cell(cell) for cell in cells]


def _cell(value: object) -> Cell:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return float(value)
    return value.isoformat(" ") if isinstance(value, datetime.datetime) else str(value)


def read_workbook(
    file: BinaryIO, name: str, options: ReadOptions, progress: Callable[[float], None]
) -> Table:
    with open_workbook(file, name) as book:
        sheets = sheet_names(book)
        sheet, found = choose_sheet(book, options, progress)
    layout = require(found, name, options)
    first, last = layout.heading.first_row, sheet.total_height + 1
    plan = Plan(layout.width, layout.cell_units, options.decimal)
    grid = Grid(layout.width, first, max(last - first + 1, 0))
    rows = sheet_rows(sheet, first)
    while batch := list(islice(rows, _BLOCK_CELLS // layout.width)):
        grid.add(
            block_of([(i, cells) for i, (_, cells) in enumerate(batch)], len(batch), plan), options.last_row
        )
        progress(batch[-1][0] / last)
    marks = [options.decimal] * layout.width if options.decimal else column_marks(grid.forms, None)
    table = assemble(grid, layout, marks, name, options)
    understood = replace(table.options, sheet=sheet.name, encoding=None, separator=None)
    return replace(table, options=understood, sheets=sheets)


def choose_sheet(
    book: CalamineWorkbook, options: ReadOptions, progress: Callable[[float], None]
) -> tuple[CalamineSheet, Layout | None]:
    """The first sheet with a real table; a cover sheet with a few numbers counts only if there is none."""
    tried = []
    for wanted in sheet_names(book) if options.sheet is None else [options.sheet]:
        progress(0.0)
        sheet = _load_sheet(book, wanted)
        layout = _survey(sheet, options)
        if layout and len(layout.data) > 2 and (layout.heading.line or not layout.body.words):
            return sheet, layout
        tried.append((sheet, layout))
    if not tried:
        raise InputError("The workbook has no worksheet.")
    return max(tried, key=lambda found: found[1].body.weight if found[1] else -1)


def _survey(sheet: CalamineSheet, options: ReadOptions) -> Layout | None:
    start = options.first_row or options.header or 0
    for cells in (_BLOCK_CELLS // 5, _BLOCK_CELLS * 10):
        count = max(cells // max(sheet.width, 1), 20)
        rows = islice(sheet_rows(sheet), start + count)
        sample = [row for row in rows if row[0] <= count or row[0] > start - 5 or row[0] == options.header]
        layout = lay_out(sample, options)
        if len(sample) < count or (layout and layout.body.stop > len(layout.rows) - 5):
            break
    return layout
