"""A table as it was read: numeric columns, label columns, and an account of what was left out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. `None` means "work it out"; lines count from 1, as in an editor or a sheet."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # one character; " " stands for any run of spaces
    decimal: str | None = None  # "." or ","
    header: int | None = None  # the line that holds the names, or 0 for none
    first_row: int | None = None
    last_row: int | None = None


@dataclass(frozen=True, eq=False)
class Column:
    """One finite float64 per row, with NaN where the cell is missing or was left out."""

    name: str
    values: NDArray[np.float64]
    unit: str = ""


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


@dataclass(frozen=True, eq=False)
class Table:
    """Compared and hashed by identity, so that a scenario holding one stays cheap to compare."""

    name: str
    columns: tuple[Column, ...]  # at least one; names are unique across columns and labels
    lines: NDArray[np.int32]  # the line of the file that each row came from
    labels: tuple[Labels, ...] = ()
    omissions: tuple[Omission, ...] = ()
    options: ReadOptions = ReadOptions()  # noqa: RUF009  (what was understood)
