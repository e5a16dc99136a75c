"""Reads delimited or space-aligned text."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Protocol

from gausslab.core.progress import unwatched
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
from gausslab.tables.reading.logs import Log, log_pattern
from gausslab.tables.reading.numerals import Form
from gausslab.tables.reading.records import LogRows, Progress, read_named, read_transposed
from gausslab.tables.reading.splitting import Dialect
from gausslab.tables.reading.text import Text
from gausslab.tables.reading.transposing import is_transposed
from gausslab.tables.table import FREE_LIST, Omission, ReadOptions, Table

SMALL_BYTES = 400_000  # up to here, reading cell by cell takes less time than importing pandas
PIECE_BYTES = 1 << 21
_SAMPLE_LINES = (200, 2_000, 20_000)
_SAMPLE_BYTES_PER_LINE = 500  # of a wide table, fewer lines are enough
_OPEN_CELLS = 200_000  # after so many cells like 1,234 and no other kind, the user is asked


class Rows(Protocol):
    """Rows that have been read, and not yet judged."""

    settled: bool  # further lines cannot change how the first ones are laid out

    @property
    def lines(self) -> int:
        """How many lines of the file have been read."""

    def add(self, text: Text) -> bool:
        """Takes the lines that follow. False if they show that the whole file has to be read again."""

    def table(self, last: bool) -> Table:
        """The `last` table uses up the rows, and so saves memory."""


def read_text(text: Text, name: str, options: ReadOptions, progress: Progress) -> Table:
    read = read_any_shape(text, name, options, progress)
    table = read if isinstance(read, Table) else read.table(last=True)
    return as_encoded(table, text.encoding, text.torn_lines())


def as_encoded(table: Table, encoding: str, torn: list[int]) -> Table:
    """With what was learnt of the bytes: their encoding, and the lines that zero bytes cut short."""
    omissions = table.omissions
    if torn:
        omissions += (Omission("a part cut short by zero bytes", len(torn), tuple(torn[:100]), "the file"),)
    return replace(table, options=replace(table.options, encoding=encoding), omissions=omissions)


def read_any_shape(text: Text, name: str, options: ReadOptions, progress: Progress) -> Table | Rows:
    """A finished table if a line is no row of it, as in a list or a transposed table."""
    lines, complete = first_lines(text, _SAMPLE_LINES[0])
    free = options.separator is None and options.header is None and options.transpose is None
    if options.separator == FREE_LIST or (free and is_list(lines, complete)):
        title, rows = list_cells(list(_every_line(text, progress)))
        if cells := [[cell] for row in rows for cell in row]:
            options = replace(options, separator=FREE_LIST)
            return read_named(list(enumerate(cells, 1)), [tidy(title)], name, options, progress)
        raise InputError(f"No numbers were found in {name}.")
    if free and (pattern := log_pattern(lines)):
        log = Log(pattern)
        log.add(_every_line(text, progress))
        logged = LogRows(log, name, options, progress)
        logged.settled &= not complete
        return logged
    surveyed = (
        ReadOptions(separator=options.separator, decimal=options.decimal) if options.transpose else options
    )
    layout, line_bytes, complete = _survey(text, name, surveyed, progress)
    if layout and layout.dialect and is_transposed(layout, options):
        dialect = Dialect(layout.dialect.separator)
        records = (
            record
            for line, cells in enumerate(_every_line(text, progress), 1)
            for record in dialect.split([cells], line)
        )
        return read_transposed(records, name, replace(options, separator=dialect.separator), progress)
    delimited = _DelimitedRows(text, require(layout, name, options), line_bytes, name, options, progress)
    delimited.settled &= not complete
    return delimited


def _every_line(text: Text, progress: Progress) -> Iterator[str]:
    for piece in text.pieces(1 << 16):
        progress(text.file.tell() / text.size / 2)
        yield from (line.decode() for line in piece.splitlines())


class _DelimitedRows:
    def __init__(
        self,
        text: Text,
        layout: Layout,
        line_bytes: float,
        name: str,
        options: ReadOptions,
        progress: Progress,
    ) -> None:
        self._layout, self._name, self._options = layout, name, options
        self._separator = separator = layout.separator or ","
        self._plan = Plan(layout.width, layout.spelling, options.decimal, spaced=separator == " ")
        self._sampled = sampled = block_of([(0, row.cells) for row in layout.data], 0, self._plan).forms
        self._guess = "." if separator == "," else options.decimal or table_mark(sampled, separator)
        # pandas reads 1.234 by the guessed mark. A column that has the other is read again, as text.
        self._careful = {column for column, mark in enumerate(self._marks(sampled)) if mark != self._guess}
        while True:
            self._grid = Grid(layout.width, layout.heading.first_row, int(text.size / line_bytes * 1.2) + 16)
            self.settled = self._read(text, layout.heading.first_row, progress)
            if not (misread := self._misread()):
                break
            self._careful |= misread
            del self._grid

    @property
    def lines(self) -> int:
        return self._grid.next_line - 1

    def add(self, text: Text) -> bool:
        return self._read(text, 1, unwatched) and not self._misread()

    def table(self, last: bool) -> Table:
        forms, options = self._forms(), self._options
        grid = self._grid if last else self._grid.lent()
        table = assemble(grid, self._layout, self._marks(forms), self._name, options)
        total = forms.sum(axis=0)
        mixed = total[Form.POINT] and total[Form.COMMA]
        decimal = options.decimal or (None if mixed else table_mark(forms, self._separator))
        return replace(table, options=replace(table.options, separator=self._separator, decimal=decimal))

    def _read(self, text: Text, first_line: int, progress: Progress) -> bool:
        """False if it stops short, since only the user can tell the decimal mark."""
        grid = self._grid
        blocks = _blocks(text, first_line, self._layout, self._guess, self._careful, self._plan, grid)
        with closing(blocks):
            for block in blocks:
                grid.add(block, self._options.last_row)
                progress(text.file.tell() / text.size)
                if _is_hopeless(grid.forms) and None in self._marks(grid.forms + self._sampled):
                    return False
        return True

    def _forms(self) -> Forms:
        return self._grid.forms + self._sampled if self._grid.unexamined else self._grid.forms

    def _marks(self, forms: Forms) -> list[str | None]:
        given = self._options.decimal
        return [given] * self._layout.width if given else column_marks(forms, self._separator)

    def _misread(self) -> set[int]:
        marks = self._marks(self._forms())
        return {column for column in self._grid.unexamined - self._careful if marks[column] != self._guess}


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
) -> tuple[Layout | None, float, bool]:
    """The layout, the usual length of a row, and whether the sample took in the file's end.

    The sample grows until a table fills its end.
    """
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
    return layout, sum(map(len, tail)) / max(len(tail), 1) + 1, complete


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
    text: Text, first_line: int, layout: Layout, decimal: str, careful: set[int], plan: Plan, grid: Grid
) -> Generator[Block]:
    dialect = layout.dialect or Dialect(",")
    pieces: Iterator[bytes]
    if text.size <= SMALL_BYTES:
        pieces = _pieces(text, 1 << 16, first_line, dialect)
        yield from (_by_cell(dialect, piece, plan) for piece in pieces)
        return
    from gausslab.tables.reading.bulk import Bulk

    dtypes = dict.fromkeys(careful, "object")
    data = layout.data
    for column in columns_in(layout.body.words):
        few = len({row.text(column) for row in data}) * 2 < len(data)
        dtypes[column] = "category" if few and column not in careful else "object"
    # Each piece costs pandas a little for every column, so a wide table takes larger pieces.
    pieces = _pieces(text, PIECE_BYTES * (1 + layout.width // 500), first_line, dialect)
    bulk = Bulk(dialect, decimal, dtypes, partial(_by_cell, dialect))
    yield from bulk.blocks(pieces, lambda: replace(plan, dropped=grid.dropped))
