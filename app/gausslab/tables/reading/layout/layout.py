"""Where a table lies and what heads it, worked out from the first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_

from gausslab.errors import InputError
from gausslab.tables.reading.layout.finder import Body, find_body
from gausslab.tables.reading.layout.heading import Heading, find_heading
from gausslab.tables.reading.layout.rows import Row, Spelling, classify
from gausslab.tables.reading.numerals import parse_number
from gausslab.tables.reading.problems import MAX_COLUMNS, check_width
from gausslab.tables.reading.splitting import Dialect, Record
from gausslab.tables.table import ReadOptions


@dataclass(frozen=True)
class Layout:
    rows: Sequence[Row]  # the sample
    body: Body
    heading: Heading
    width: int
    spelling: Spelling
    dialect: Dialect | None = None  # None for a sheet or an array

    @property
    def data(self) -> list[Row]:
        """The sampled rows of the body that hold numbers."""
        rows = self.rows[self.body.start : self.body.stop]
        return [row for row in rows if row.numbers and not row.comment and row.line >= self.heading.first_row]

    @cached_property
    def aside(self) -> frozenset[int]:
        """Columns of settings or notes beside the table: a short, unnamed list beyond an empty column."""
        data, names = self.data, [*self.heading.names, *[""] * self.width]
        used = reduce(or_, (row.filled for row in data), 0)
        aside: set[int] = set()
        for run in re.finditer("1+", f"{used:b}"[::-1]):
            mask = (1 << run.end()) - (1 << run.start())
            rows = [row for row in data if row.filled & mask]
            unnamed = all(not name or parse_number(name) for name in names[run.start() + 1 : run.end()])
            listed = len(run[0]) > 1 and sum(row.words >> run.start() & 1 for row in rows) * 2 > len(rows)
            if unnamed and listed and len(rows) < 0.8 * len(data) and self.body.numbers & ~mask:
                aside.update(range(*run.span()))
        return frozenset(aside)

    @property
    def separator(self) -> str | None:
        return self.dialect.separator if self.dialect else None


def lay_out(records: Sequence[Record], options: ReadOptions, dialect: Dialect | None = None) -> Layout | None:
    """The table among rows that are already split into cells."""
    kept = [(line, cells) for line, cells in records if line <= (options.last_row or line)]
    rows, spelling = classify([(line, cells[: MAX_COLUMNS + 1]) for line, cells in kept])
    body = find_body(rows, options.first_row or (options.header + 1 if options.header else 0))
    if body is None:
        return None
    heading = find_heading(rows, body, options)
    widths = Counter(len(cells) for _, cells in kept[body.start : body.stop])
    # A few long rows are faults; many mean that the short rows lack their last cells.
    common = [width for width, count in widths.items() if count * 3 >= max(widths.values())]
    width = max(body.width, *common) if len(heading.names) != body.width else body.width
    if not (dialect and dialect.separator == " "):
        width = max(width, len(heading.names))
    if spelling.durations:  # a time of day among the settings does not make its column one of durations
        inside = rows[body.start : body.stop]
        false = {c for c in spelling.durations if not any(":" in row.text(c) for row in inside)}
        units = {column: unit for column, unit in spelling.units.items() if column not in false}
        spelling = replace(spelling, units=units, durations=spelling.durations - false)
    return Layout(rows, body, heading, width, spelling, dialect)


def require(layout: Layout | None, name: str, options: ReadOptions) -> Layout:
    """The layout, or the error that says why there is none to read."""
    if layout is None:
        tried = "" if options == ReadOptions() else f" with these options: {options.describe()}"
        raise InputError(f"No table of numbers was found in {name}{tried}.")
    check_width(layout.width)
    return layout
