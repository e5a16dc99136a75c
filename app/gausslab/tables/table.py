"""A table as it was read: numeric columns, label columns, and an account of what was left out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from gausslab.core.observations import Observations

ONE_COLUMN = "none"  # the separator of a file whose lines are not split
FREE_LIST = "list"  # and of one whose every number, wherever it stands, is a value of one sample
SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}
NO_LIMITS = (None, None)
DECIMALS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. `None` means "work it out"; lines count from 1, as in an editor or a sheet."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # one character; " " stands for any run of spaces; ONE_COLUMN; FREE_LIST
    decimal: str | None = None  # "." or ","
    header: int | None = None  # the line that holds the names, or 0 for none
    first_row: int | None = None
    last_row: int | None = None
    transpose: bool | None = None  # each row is a variable; the file's columns then count as its lines
    missing_code: str | None = None  # numbers that stand for a gap, split by spaces; "none": no usual ones

    def describe(self) -> str:
        """One plain line, such as "UTF-8, separated by tabs, decimal point, names in line 1, lines 2–9"."""
        separators = {mark: f"separated by {word}s" for word, mark in SEPARATORS.items()}
        separators[ONE_COLUMN] = "one column"
        separators[FREE_LIST] = "a list of numbers"
        decimals = {mark: word for word, mark in DECIMALS.items()}
        parts = []
        if self.sheet is not None:
            parts.append(f'sheet "{self.sheet}"')
        if self.encoding:
            parts.append(self.encoding)
        if self.separator:
            parts.append(separators.get(self.separator, f'separated by "{self.separator}"'))
        if self.decimal:
            parts.append(f"decimal {decimals.get(self.decimal, self.decimal)}")
        if self.transpose:
            parts.append("transposed")
        if self.missing_code:
            parts.append(f"missing-value codes: {self.missing_code}")
        if self.header is not None:
            parts.append(f"names in line {self.header}" if self.header else "no header")
        if self.first_row and self.last_row:
            single = self.first_row == self.last_row
            parts.append(f"line {self.first_row}" if single else f"lines {self.first_row}–{self.last_row}")
        elif self.first_row or self.last_row:
            parts.append(f"from line {self.first_row}" if self.first_row else f"up to line {self.last_row}")
        return ", ".join(parts) or "worked out from the file"


AUTOMATIC = ReadOptions()
Kind = Literal["text", "workbook", "array"]


@dataclass(frozen=True)
class Glimpse:
    """The start of a file as it stands, to show beside what was understood."""

    name: str
    kind: Kind
    rows: tuple[tuple[str, ...], ...] = ()  # from line 1; a line of text is one cell
    complete: bool = True
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Column:
    """One observation per row. A non-detect that states no limit runs from −inf to NaN."""

    name: str
    observations: Observations
    unit: str = ""
    limits: tuple[float | None, float | None] = NO_LIMITS  # lower and upper, as the file specifies them

    @property
    def values(self) -> NDArray[np.float64]:
        """Finite numbers, with NaN where the cell is missing, was left out or gives no exact value."""
        return self.observations.values


@dataclass(frozen=True, eq=False)
class Labels:
    """A text column that can group rows: one index into `levels` per row, or -1 where it is missing."""

    name: str
    codes: NDArray[np.int32]
    levels: tuple[str, ...]


@dataclass(frozen=True)
class Omission:
    """Rows or cells left out for one reason. `count` is exact; `lines` holds the first of them."""

    reason: str
    count: int
    lines: tuple[int, ...]
    column: str | None = None  # None when whole lines were left out
    examples: tuple[str, ...] = ()  # some of the texts left out

    def describe(self) -> str:
        """One plain line, such as '2 cells of mass left out, not a number: lines 4, 9 ("broken")'."""
        noun = "line" if self.column is None else "cell"
        what = f"{self.count:,} {noun}{'' if self.count == 1 else 's'}"
        if self.column is not None:
            what += f" of {self.column}"
        spans: list[list[int]] = []
        for line in self.lines:
            if spans and line == spans[-1][1] + 1:
                spans[-1][1] = line
            else:
                spans.append([line, line])
        where = ", ".join(str(low) if low == high else f"{low}–{high}" for low, high in spans[:6])
        if len(spans) > 6 or self.count > len(self.lines):
            where += ", …"
        quoted = ", ".join(f'"{text}"' for text in self.examples)
        lines = "line" if self.count == 1 else "lines"
        return f"{what} left out, {self.reason}: {lines} {where}" + (f" ({quoted})" if quoted else "")


@dataclass(frozen=True, eq=False)
class Table:
    """Compared and hashed by identity, so that a scenario holding one stays cheap to compare."""

    name: str
    columns: tuple[Column, ...]  # at least one; names are unique across columns and labels
    lines: NDArray[np.int32]  # the line of the file that each row came from
    labels: tuple[Labels, ...] = ()
    omissions: tuple[Omission, ...] = ()
    options: ReadOptions = AUTOMATIC  # what was understood
    sheets: tuple[str, ...] = ()  # every sheet of the workbook that it came from
    order: tuple[str, ...] = ()  # the names of columns and labels as the file has them, if that is known

    @cached_property
    def named(self) -> dict[str, Column | Labels]:
        entries: tuple[Column | Labels, ...] = (*self.columns, *self.labels)
        return {entry.name: entry for entry in entries}

    def numbers(self, name: str) -> NDArray[np.float64]:
        """The values of a column that is known to be one of numbers."""
        column = self.named[name]
        assert isinstance(column, Column)
        return column.values
