"""Where a table lies and how its lines are split, worked out from the first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gausslab.errors import InputError
from gausslab.tables.finder import Body, Row, classify, find_body
from gausslab.tables.heading import Heading, find_heading
from gausslab.tables.problems import MAX_COLUMNS, AmbiguousError, check_width, excerpt
from gausslab.tables.splitting import Dialect, Record, aligned_spans
from gausslab.tables.table import ONE_COLUMN, SEPARATORS, ReadOptions

Stretch = tuple[int, Sequence[str]]  # a line number, and the lines from there on

_SEP_LINE = re.compile(r'"?sep=([^\w"])"?[,;\t]*', re.I)
_FRACTION = re.compile(r",0\d")  # no whole number is written like this
_TWO_COUNTS = re.compile(r"[-+]?\d+,(?:0|[1-9]\d*)")


@dataclass(frozen=True)
class Layout:
    rows: Sequence[Row]  # the sample
    body: Body
    heading: Heading
    width: int
    cell_units: dict[int, str]  # of columns written like "12.5 mm"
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
    rows, units = classify([(line, cells[: MAX_COLUMNS + 1]) for line, cells in kept])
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
    return Layout(rows, body, heading, width, units, dialect)


def lay_out_text(sample: Sequence[Stretch], options: ReadOptions) -> Layout | None:
    """Tries each separator that occurs, and keeps the one that explains the table best."""
    given = options.separator
    first_line = next((lines[0] for start, lines in sample if start == 1 and lines), "")
    if declared := _SEP_LINE.fullmatch(first_line.strip(" ")):
        given = given or (declared[1] if declared[1].isascii() else None)
        sample = [(2, lines[1:]) if start == 1 else (start, lines) for start, lines in sample]
    if given:
        return _try(given, sample, options)
    present = [
        mark for mark in SEPARATORS.values() if any(mark in line for _, part in sample for line in part)
    ]
    layouts = [
        layout
        for mark in (*present, ONE_COLUMN)
        if (layout := _try(mark, sample, options)) and _is_credible(layout)
    ]
    if not layouts:
        return None
    heaviest = max(layouts, key=lambda layout: layout.body.weight)
    if options.first_row or options.header:
        heaviest = min(layouts, key=lambda layout: layout.data[0].line)
    rivals = {layout.separator: layout for layout in layouts if _covers(layout, heaviest)}
    if "\t" in rivals and " " in rivals and _is_regular(rivals[" "]) and not _is_regular(rivals["\t"]):
        del rivals["\t"]  # tabs that only line the columns up
    # Among equals the first wins: a tab is likelier a separator than a space is.
    best = max(rivals.values(), key=lambda layout: (not layout.body.words, _is_named(layout)))
    if best.separator in (",", ONE_COLUMN) and "," in rivals:
        return _settle_commas(rivals[","], rivals.get(ONE_COLUMN), options)
    return best


def _try(separator: str, sample: Sequence[Stretch], options: ReadOptions) -> Layout | None:
    def attempt(dialect: Dialect) -> Layout | None:
        records = [record for start, lines in sample for record in dialect.split(lines, start)]
        return lay_out(records, options, dialect)

    layout = attempt(Dialect(separator))
    if layout is None or separator != " " or layout.body.width == 1:
        return layout
    # Rows with spaces in a label or with a blank cell adjoin the body, and line up with it.
    rows, start, stop = layout.rows, layout.body.start, layout.body.stop
    while start and rows[start - 1].numbers and not rows[start - 1].comment:
        start -= 1
    while stop < len(rows) and rows[stop].numbers and not rows[stop].comment:
        stop += 1
    texts = {first + offset: line for first, lines in sample for offset, line in enumerate(lines)}
    adjoining = [row for row in rows[start:stop] if row.numbers and not row.comment]
    spans = aligned_spans([texts[row.line] for row in adjoining])
    if len(spans) < layout.body.numbers.bit_count() + bool(layout.body.words):
        spans = ()
    return attempt(Dialect(" ", len(spans) or layout.width, spans))


def _is_credible(layout: Layout) -> bool:
    data = layout.data
    if layout.separator == ONE_COLUMN or not data:
        return bool(data)
    if layout.separator == " " and layout.body.words and len(data) < 2 and not _is_named(layout):
        return False  # a sentence with a number in it
    return layout.width > 1 and any(len(row.cells) > 1 for row in data)


def _covers(layout: Layout, other: Layout) -> bool:
    first, last = layout.heading.first_row, layout.rows[layout.body.stop - 1].line
    lines = [row.line for row in other.data]
    return sum(first <= line <= last for line in lines) >= 0.6 * len(lines)


def _is_named(layout: Layout) -> bool:
    return len(layout.heading.names) == layout.width


def _is_regular(layout: Layout) -> bool:
    return len({len(row.cells) for row in layout.data}) == 1


def _settle_commas(split: Layout, whole: Layout | None, options: ReadOptions) -> Layout:
    """Commas between digits may separate columns or be part of a number."""
    data = split.data
    texts = [",".join(map(str, row.cells)).strip() for row in data]
    top = split.heading.line or data[0].line - 1
    header = next((row.cells for row in split.rows if row.line == top and row.words), ())
    # "Length, mm" over 1,25 is one name: it has a space that the rows lack.
    names = 1 + sum(not str(cell).startswith(" ") for cell in header[1:]) if header else 0
    if names >= split.width:
        return split
    if whole is None or len(whole.data) * 4 < sum(not row.words for row in data) * 3:
        if names > 1 and not split.heading.line and all(re.fullmatch(r"[-+\d,]+\d", text) for text in texts):
            raise AmbiguousError(
                f"Line {top} has {names} names but line {data[0].line} has {split.width} cells, so commas "
                "may also be decimal marks. Save the file with semicolons, or choose the comma as its "
                "separator (--separator comma)."
            )
        return split
    one_name = len(header) == 1 or (whole.heading.line and not header)
    if (
        one_name
        or options.decimal == ","
        or not _is_regular(split)
        or any(_FRACTION.search(t) for t in texts)
    ):
        return whole
    two_counts = all(_TWO_COUNTS.fullmatch(text) for text in texts)
    if options.decimal == "." or (not two_counts and (split.width > 2 or _is_named(split))):
        return split
    example = excerpt(texts[0])
    raise AmbiguousError(
        f'"{example}" in line {data[0].line} could be one number (--separator none) '
        "or two columns (--separator comma).",
        (
            (f"{example} is one number", replace(options, separator=ONE_COLUMN)),
            (f"{example} is two columns", replace(options, separator=",")),
        ),
    )


def require(layout: Layout | None, name: str, options: ReadOptions) -> Layout:
    """The layout, or the error that says why there is none to read."""
    if layout is None:
        tried = "" if options == ReadOptions() else f" with these options: {options.describe()}"
        raise InputError(f"No table of numbers was found in {name}{tried}.")
    check_width(layout.width)
    return layout
