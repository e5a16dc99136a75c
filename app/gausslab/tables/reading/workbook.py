"""Reads the table of a workbook."""

from dataclasses import replace

from gausslab.errors import InputError
from gausslab.tables.reading.layout.layout import Layout, require
from gausslab.tables.reading.records import Progress, read_records, read_transposed, survey
from gausslab.tables.reading.sheets import Sheet, Workbook
from gausslab.tables.reading.transposing import is_transposed
from gausslab.tables.table import ReadOptions, Table


def read_workbook(data: bytes, name: str, options: ReadOptions, progress: Progress) -> Table:
    book = Workbook(data, name, lambda: progress(0.0))
    options = replace(options, encoding=None, separator=None)
    sheet, layout = choose_sheet(book, ReadOptions(options.sheet) if options.transpose else options)
    if is_transposed(layout, options):
        table = read_transposed(sheet.rows(), name, options, progress)
    else:
        table = read_records(
            sheet.rows(), sheet.last_line, require(layout, name, options), name, options, progress
        )
    return replace(table, options=replace(table.options, sheet=sheet.name), sheets=book.names)


def choose_sheet(book: Workbook, options: ReadOptions) -> tuple[Sheet, Layout | None]:
    """The first sheet with a real table; a cover sheet with a few numbers counts only if there is none."""
    best: tuple[float, str] | None = None
    names = book.names if options.sheet is None else (options.sheet,)
    for wanted in names:
        sheet = book.sheet(wanted)
        layout = survey(sheet.rows, sheet.cells.width, options)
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
