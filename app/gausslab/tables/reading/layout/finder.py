"""Finds the body of a table among the lines of a file or a sheet.

The one rule: a table is the weightiest run of rows that have their numbers in the same columns.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gausslab.tables.reading.layout.rows import Row, columns_in, usual_columns
from gausslab.tables.reading.specifications import is_specification
from gausslab.tables.reading.words import is_setting

_PATIENCE = 3  # rows in succession that may fail to fit before the table is over


@dataclass(frozen=True)
class Body:
    """`rows[start:stop]`, with the columns that mostly hold numbers and those that mostly hold words."""

    start: int
    stop: int
    width: int
    numbers: int
    words: int
    weight: float = 0.0
    headed: bool = False
    labels: frozenset[str] = frozenset()  # the words of its rows
    first_line: int = 0  # the first line with cells over both its labels and its numbers

    def is_clean(self, row: Row) -> bool:
        return (
            not row.comment
            and bool(row.numbers & self.numbers)
            and not row.words & self.numbers
            and len(row.cells) >= min(self.width, 2)
        )

    def is_heading(self, row: Row) -> bool:
        """Words over the numbers, and a name for most columns; row names need none."""
        if (self.is_labelled(row) and not self._only_names(row)) or (
            len(row.cells) == 2 and row.text(0)[-1:] == ":" != row.text(1)[-1:]
        ):
            return False
        if row.words == 1 and row.gaps and is_specification(row.text(0)):  # as in "Tolerance, ±0.5"
            return False
        if row.comment and (row.numbers or is_setting(row.text(0))):
            return False
        named = (self.numbers | self.words) & ~1 or 1
        covered, words = row.filled, row.words & ~row.echoes
        if len(row.cells) == self.width - 1:  # the names may stand one column to the left
            if len(row.cells) == 1:
                return False
            covered, words = covered | covered << 1, words | words << 1
        wordy = (words & self.numbers).bit_count() > (row.numbers & self.numbers).bit_count()
        return wordy and (covered & named).bit_count() * 2 > named.bit_count()

    def _only_names(self, row: Row) -> bool:
        """The first line is a header even if one of its names recurs among the labels."""
        return row.line == self.first_line and row.words & ~row.echoes & self.numbers == self.numbers

    def is_gappy(self, row: Row) -> bool:
        """An empty line, or a row of the table whose numbers are all missing."""
        strange = 0 if self.is_labelled(row) and not self._only_names(row) else row.words & ~row.echoes
        foreign = strange & self.numbers or row.numbers & (self.numbers | self.words)
        return not row.filled or (len(row.cells) == self.width and not foreign)

    def is_labelled(self, row: Row) -> bool:
        texts = [row.text(column) for column in columns_in(row.words & self.words)]
        return bool(texts) and self.labels.issuperset(texts)

    @property
    def is_like_settings(self) -> bool:
        """Rows of a label and one number, with no names above them."""
        return bool(self.words) and self.numbers.bit_count() == 1 and not self.headed

    def is_misfit(self, row: Row) -> bool:
        """Neither a comment nor a row of the table, however spoiled."""
        spoiled = len(row.cells) == self.width and row.numbers & self.numbers
        return not (row.comment or spoiled or self.is_gappy(row))


def find_body(rows: Sequence[Row], from_line: int = 0) -> Body | None:
    """The weightiest table or, if the user said where it starts, the first from there."""
    floor = next((index for index, row in enumerate(rows) if row.line >= from_line), len(rows))
    bodies: list[Body] = []
    for seed in sorted(_runs(rows, floor), key=len, reverse=True)[:20]:
        if not any(body.start <= seed[0] < body.stop for body in bodies):
            # Settings above a table do not grow through its header.
            ceiling = min(
                (body.start for body in bodies if body.headed and body.start > seed[0]), default=len(rows)
            )
            bodies.append(_grow(rows[:ceiling], seed, floor))
    if not bodies:
        return None
    return min(bodies, key=lambda body: body.start) if from_line else weightiest(bodies)


def weightiest(bodies: Sequence[Body]) -> Body:
    """A list of settings above a table with a header is passed over, however long it is."""
    last_headed = max((body.start for body in bodies if body.headed), default=0)
    tables = [body for body in bodies if not (body.is_like_settings and body.stop <= last_headed)]
    return max(tables, key=lambda body: (body.weight, body.start))


def _runs(rows: Sequence[Row], floor: int) -> Iterator[list[int]]:
    """Runs of rows with numbers in which no column turns from number to word, or back."""
    run: list[int] = []
    between = 0  # the words since the last row with numbers
    for index in range(floor, len(rows)):
        row = rows[index]
        if row.comment or not (row.numbers or row.words):
            continue
        if run:
            last = rows[run[-1]]
            clash = row.numbers & (last.words | between) or row.words & last.numbers
            if clash or len(row.cells) != len(last.cells):
                yield run
                run = []
        between = 0 if row.numbers else between | row.words
        if row.numbers:
            run.append(index)
    if run:
        yield run


def _grow(rows: Sequence[Row], seed: list[int], floor: int) -> Body:
    body = Body(seed[0], seed[-1] + 1, len(rows[seed[0]].cells), 0, 0)
    for _ in range(2):  # the seed may be the odd rows of a larger table
        members = [row for row in rows[body.start : body.stop] if row.numbers and not row.comment]
        numbers = usual_columns([row.numbers for row in members])
        words = usual_columns([row.words | row.numbers for row in members]) & ~numbers
        labels = frozenset(row.text(column) for column in columns_in(words) for row in members)
        full = (row.line for row in rows[: body.start] if row.filled & words and row.filled & numbers)
        body = replace(body, numbers=numbers, words=words, labels=labels, first_line=next(full, 0))
        start = next(index for index in range(body.start, body.stop) if rows[index].numbers & numbers)
        body = replace(body, start=_top(rows, replace(body, start=start), floor))
        above = next((row for row in reversed(rows[: body.start]) if not body.is_gappy(row)), None)
        body = replace(body, headed=above is not None and body.is_heading(above))
        body = replace(body, stop=_bottom(rows, body))
    # Settings such as "Gain, 5" weigh less than rows of numbers, and a header adds weight.
    weight = sum(
        row.numbers.bit_count() ** 3 / (row.numbers | row.words).bit_count() ** 2
        for row in rows[body.start : body.stop]
        if body.is_clean(row)
    )
    return replace(body, weight=weight * (3 if body.headed else 1))


def _top(rows: Sequence[Row], body: Body, floor: int) -> int:
    top = reached = body.start
    misfits, crossed = 0, None
    for index in range(body.start - 1, floor - 1, -1):
        row = rows[index]
        if body.is_heading(row) and not row.comment:
            if crossed and _continues(rows[reached : crossed + 1], rows[crossed + 1 : body.stop], body):
                top = reached
            repeated = any(other.cells == row.cells for other in rows[floor:index])
            if not repeated and (_starts_a_table(rows, index, body) or misfits >= _PATIENCE):
                break
            crossed, misfits = None if repeated else index, misfits + 1
        elif body.is_clean(row):
            reached, misfits = index, 0
            lone = index == 0 and crossed == 1 and not _continues([row], rows[2 : body.stop], body)
            if not (crossed and (body.words or lone)) or body.is_labelled(row):
                top = index
        elif body.is_misfit(row) and (misfits := misfits + 1) > _PATIENCE:
            break
    return top


def _bottom(rows: Sequence[Row], body: Body) -> int:
    stop, misfits = body.stop, 0
    for index in range(body.stop, len(rows)):
        row = rows[index]
        if row.comment or not row.filled:
            continue
        if body.is_gappy(row) or (row.numbers & body.numbers and not row.words & body.numbers):
            stop, misfits = index + 1, 0
        elif body.is_heading(row) and (not rows[index - 1].filled or _ends_settings(rows, index, body)):
            break  # another table starts here, or the real one below a list of settings
        elif body.is_misfit(row) and (misfits := misfits + 1) > _PATIENCE:
            break
    return stop


def _ends_settings(rows: Sequence[Row], index: int, body: Body) -> bool:
    """Whether labelled rows end at this header: they have none of their own, or no labels follow it."""
    unlabelled = any(row.numbers and not row.words & body.words for row in rows[index + 1 : index + 2])
    return bool(body.words) and (unlabelled or not body.headed)


def _starts_a_table(rows: Sequence[Row], index: int, body: Body) -> bool:
    """Whether a row of words is a header, and not a row whose values were all spoiled."""
    names = {rows[index].text(column) for column in columns_in(rows[index].words & body.numbers)}
    return len(names) > 1 or index == 0 or not rows[index - 1].filled


def _continues(above: Sequence[Row], below: Sequence[Row], body: Body) -> bool:
    """Whether the labelled rows above a word are more of the values below it, and not settings."""
    column = columns_in(body.numbers)[0]
    values = [value for row in above[-20:] if (value := row.value(column)) is not None]
    return sum(is_alike(value, below, column) for value in values) * 2 > len(values)


def is_alike(value: float, rows: Sequence[Row], column: int) -> bool:
    """Whether the value is about as large as the first ones of the column."""
    sizes = [abs(other) for row in rows[:50] if (other := row.value(column)) is not None]
    return bool(sizes) and min(sizes) / 3 <= abs(value) <= max(sizes) * 3
