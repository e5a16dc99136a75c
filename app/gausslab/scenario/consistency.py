"""The checks that a setting's own declaration cannot make: of a matrix, and of settings against the data."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from gausslab.core.covariance import split
from gausslab.errors import InputError
from gausslab.tables.roles import fittable
from gausslab.tables.table import Table


@lru_cache(maxsize=4)
def check_covariance(rows: tuple[tuple[float, ...], ...], least: float) -> None:
    if not rows or any(len(row) != len(rows) for row in rows):
        raise InputError("The matrix must be square, with as many entries in each row as there are rows.")
    if any(0 < row[index] < least for index, row in enumerate(rows)):
        raise InputError(f"The variances in the matrix must be at least {least:g}.")
    split(np.array(rows))


def check_columns(table: Table, columns: Sequence[str], group: str) -> None:
    numeric = dict.fromkeys(fittable(table))
    if not columns or len(set(columns)) < len(columns):
        raise InputError("Choose at least one column, and each only once.")
    listed = ", ".join(list(numeric)[:12]) + (", …" if len(numeric) > 12 else "")
    for name in columns:
        if name not in numeric:
            raise InputError(f"{table.name} has no numeric column {name!r}. It has: {listed}.")
    if group and group not in table.named:
        raise InputError(f"{table.name} has no column {group!r} to group by.")


def check_rows(read: Table, edited: Table, keys: Sequence[int]) -> None:
    if keys and not len(read.lines) - len(edited.lines) <= min(keys) <= max(keys) < len(read.lines):
        raise InputError(f"An excluded row is beyond the {len(edited.lines):,} rows of {read.name}.")
