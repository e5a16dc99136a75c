"""Where a table lies and what heads it, worked out from the first lines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gausslab.errors import InputError
from gausslab.tables.reading.layout.finder import Body, find_body
from gausslab.tables.reading.layout.heading import Heading, find_heading
from gausslab.tables.reading.layout.rows import Row, Spelling, classify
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
    return Layout(rows, body, heading, width, spelling, dialect)


def require(layout: Layout | None, name: str, options: ReadOptions) -> Layout:
    """The layout, or the error that says why there is none to read."""
    if layout is None:
        tried = "" if options == ReadOptions() else f" with these options: {options.describe()}"
        raise InputError(f"No table of numbers was found in {name}{tried}.")
    check_width(layout.width)
    return layout
