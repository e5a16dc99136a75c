"""Reads delimited or space-aligned text."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from gausslab.errors import InputError
from gausslab.tables.reading.assembly import assemble
from gausslab.tables.reading.blocks import Block, Plan, block_of
from gausslab.tables.reading.decimal_marks import Forms, column_marks, table_mark
from gausslab.tables.reading.grid import Grid
from gausslab.tables.reading.layout.heading import tidy
from gausslab.tables.reading.layout.layout import Layout, require
from gausslab.tables.reading.layout.rows import columns_in
from gausslab.tables.reading.layout.separator import Stretch, lay_out_text
from gausslab.tables.reading.lists import is_list, list_cells
from gausslab.tables.reading.logs import log_pattern, log_records
from gausslab.tables.reading.numerals import Form
from gausslab.tables.reading.records import Progress, read_named, read_transposed
from gausslab.tables.reading.splitting import Dialect
from gausslab.tables.reading.text import Text
from gausslab.tables.reading.transposing import is_transposed
from gausslab.tables.table import FREE_LIST, Omission, ReadOptions, Table

SMALL_BYTES = 400_000  # up to here, reading cell by cell takes less time than importing pandas
PIECE_BYTES = 1 << 21
_SAMPLE_LINES = (200, 2_000, 20_000)
_SAMPLE_BYTES_PER_LINE = 500  # of a wide table, fewer lines are enough
_OPEN_CELLS = 200_000  # after so many cells like 1,234 and no other kind, the user is asked


def read_text(text: Text, name: str, options: ReadOptions, progress: Callable[[float], None]) -> Table:
    table = _read_any_shape(text, name, options, progress)
    return replace(
        table, options=replace(table.options, encoding=text.encoding), omissions=table.omissions + _torn(text)
    )


def _read_any_shape(text: Text, name: str, options: ReadOptions, progress: Progress) -> Table:
    lines, complete = first_lines(text, _SAMPLE_LINES[0])
    free = options.separator is None and options.header is None and options.transpose is None
    if options.separator == FREE_LIST or (free and is_list(lines, complete)):
        title, rows = list_cells(list(_every_line(text, progress)))
        if cells := [[cell] for row in rows for cell in row]:
            options = replace(options, separator=FREE_LIST)
            return read_named(list(enumerate(cells, 1)), [tidy(title)], [], name, options, progress)
        raise InputError(f"No numbers were found in {name}.")
    if free and (pattern := log_pattern(lines)):
        return read_named(*log_records(_every_line(text, progress), pattern), name, options, progress)
    surveyed = (
        ReadOptions(separator=options.separator, decimal=options.decimal) if options.transpose else options
    )
    layout, line_bytes = _survey(text, name, surveyed, progress)
    if layout and layout.dialect and is_transposed(layout, options):
        dialect = Dialect(layout.dialect.separator)
        records = (
            record
            for line, cells in enumerate(_every_line(text, progress), 1)
            for record in dialect.split([cells], line)
        )
        return read_transposed(records, name, replace(options, separator=dialect.separator), progress)
    return _read_rows(text, require(layout, name, options), line_bytes, name, options, progress)


def _every_line(text: Text, progress: Progress) -> Iterator[str]:
    for piece in text.pieces(1 << 16):
        progress(text.file.tell() / text.size / 2)
        yield from (line.decode() for line in piece.splitlines())


def _torn(text: Text) -> tuple[Omission, ...]:
    lines = text.torn_lines()
    return (
        (Omission("a part cut short by zero bytes", len(lines), tuple(lines[:100]), "the file"),)
        if lines
        else ()
    )


def _read_rows(
    text: Text, layout: Layout, line_bytes: float, name: str, options: ReadOptions, progress: Progress
) -> Table:
    dialect = layout.dialect or Dialect(",")
    separator = dialect.separator
    plan = Plan(layout.width, layout.spelling, options.decimal, spaced=separator == " ")
    sampled = block_of([(0, row.cells) for row in layout.data], 0, plan).forms
    guess = "." if separator == "," else options.decimal or table_mark(sampled, separator)

    def marks_for(forms: Forms) -> list[str | None]:
        return [options.decimal] * layout.width if options.decimal else column_marks(forms, separator)

    # pandas reads 1.234 by the guessed mark. A column that proves to have the other is read again, as text.
    careful = {column for column, mark in enumerate(marks_for(sampled)) if mark != guess}
    while True:
        grid = Grid(layout.width, layout.heading.first_row, int(text.size / line_bytes * 1.2) + 16)
        with closing(_blocks(text, layout, dialect, guess, careful, plan, grid)) as blocks:
            for block in blocks:
                grid.add(block, options.last_row)
                progress(text.file.tell() / text.size)
                if _is_hopeless(grid.forms) and None in marks_for(grid.forms + sampled):
                    break
        forms = grid.forms + sampled if grid.unexamined else grid.forms
        marks = marks_for(forms)
        misread = {column for column in grid.unexamined - careful if marks[column] != guess}
        if not misread:
            break
        careful |= misread
        del grid
    table = assemble(grid, layout, marks, name, options)
    total = forms.sum(axis=0)
    mixed = total[Form.POINT] and total[Form.COMMA]
    decimal = options.decimal or (None if mixed else table_mark(forms, separator))
    return replace(table, options=replace(table.options, separator=separator, decimal=decimal))


def first_lines(text: Text, count: int, first_line: int = 1) -> tuple[list[str], bool]:
    """Up to `count` lines, fewer if they are very long, and whether they reach the end."""
    lines: list[bytes] = []
    size = 0
    for piece in text.pieces(1 << 16 if first_line == 1 else PIECE_BYTES, first_line):
        for line in piece.splitlines():
            if len(lines) == count or (size > count * _SAMPLE_BYTES_PER_LINE and len(lines) >= count // 20):
                return [line.decode() for line in lines], False
            lines.append(line)
            size += len(line)
    return [line.decode() for line in lines], True


def _survey(
    text: Text, name: str, options: ReadOptions, progress: Callable[[float], None]
) -> tuple[Layout | None, float]:
    """The layout and the usual length of a row, from a sample that grows until a table fills its end."""
    start = options.header or options.first_row or 1
    for count in _SAMPLE_LINES:
        progress(0.0)
        lines, complete = first_lines(text, count)
        if complete and not any(line.strip() for line in lines):
            raise InputError(f"There is nothing in {name}: it is empty.")
        sample: list[Stretch] = [(1, lines)]
        for jump in sorted({start, options.first_row or start}):
            end = sample[-1][0] + len(sample[-1][1])
            if not complete and jump > end - count // 4:
                lines, complete = first_lines(text, count, max(jump - 5, end))
                sample.append((max(jump - 5, end), lines))
        layout = lay_out_text(sample, options)
        end = sample[-1][0] + len(lines)
        if complete or (options.last_row or end) < end or (layout and _fills_the_end(layout)):
            break
    if layout is None and not complete and options.last_row is None:
        raise InputError(
            f"No table of numbers starts in {name} up to line {end - 1:,}, where the search ends. "
            "If one starts later, give its line (--first-row)."
        )
    tail = lines[len(lines) // 2 :]
    return layout, sum(map(len, tail)) / max(len(tail), 1) + 1


def _fills_the_end(layout: Layout) -> bool:
    """Unnamed rows of a label and a number may be the start of a long list of settings."""
    reaches = layout.body.stop > len(layout.rows) - 5 and len(layout.data) * 4 > len(layout.rows)
    return reaches and not layout.body.is_like_settings


def _is_hopeless(forms: Forms) -> bool:
    total = forms.sum(axis=0)
    undecided = total[Form.POINT_OR_GROUP] + total[Form.COMMA_OR_GROUP]
    return bool(undecided > _OPEN_CELLS and not total[Form.POINT] + total[Form.COMMA])


def _by_cell(dialect: Dialect, piece: bytes, plan: Plan) -> Block:
    lines = [line.decode() for line in piece.splitlines()]
    return block_of(list(dialect.split(lines, 0)), len(lines), plan)


def _pieces(text: Text, size: int, first_line: int, dialect: Dialect) -> Iterator[bytes]:
    for piece in text.pieces(size, first_line):
        yield (
            dialect.prepared(b"\n".join([*piece.splitlines(), b""]).decode()).encode()
            if dialect.stamped
            else piece
        )


def _blocks(
    text: Text, layout: Layout, dialect: Dialect, decimal: str, careful: set[int], plan: Plan, grid: Grid
) -> Generator[Block]:
    pieces: Iterator[bytes]
    if text.size <= SMALL_BYTES:
        pieces = _pieces(text, 1 << 16, layout.heading.first_row, dialect)
        yield from (_by_cell(dialect, piece, plan) for piece in pieces)
        return
    from gausslab.tables.reading.bulk import Bulk

    dtypes = dict.fromkeys(careful, "object")
    data = layout.data
    for column in columns_in(layout.body.words):
        few = len({row.text(column) for row in data}) * 2 < len(data)
        dtypes[column] = "category" if few and column not in careful else "object"
    # Each piece costs pandas a little for every column, so a wide table takes larger pieces.
    pieces = _pieces(text, PIECE_BYTES * (1 + layout.width // 500), layout.heading.first_row, dialect)
    bulk = Bulk(dialect, decimal, dtypes, partial(_by_cell, dialect))
    yield from bulk.blocks(pieces, lambda: replace(plan, dropped=grid.dropped))
