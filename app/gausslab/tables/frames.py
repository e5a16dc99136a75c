"""A pandas Series or DataFrame as numbers, or as a table. It does not import pandas, which is slow."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gausslab.core.arrays import Array
from gausslab.core.observations import Observations
from gausslab.errors import InputError
from gausslab.tables.table import Column, Labels, Table


def is_pandas(data: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(data, pandas.Series | pandas.DataFrame)


def numbers_of(data: Any) -> tuple[Array, tuple[str, ...]]:
    """Its values, with NaN for those that are missing, and its names."""
    columns = [(data.name, data)] if data.ndim == 1 else list(data.items())
    for name, column in columns:
        if _numbers(column) is None and column.dtype.kind != "b":
            what = "The Series" if name is None else f"The column {str(name)[:40]!r}"
            raise InputError(
                f"{what} holds {column.dtype}, not real numbers. gausslab.report also reads text."
            )
    if any(column.dtype.kind == "O" for _, column in columns):
        data = data.where(data.notna(), np.nan)
    names = tuple("" if name is None else str(name) for name, _ in columns)
    return data.to_numpy(np.float64, na_value=np.nan), names


def table_of_frame(data: Any) -> Table:
    """Every row is kept, and counts as a line from 1. Text is read as a file's cells are."""
    frame = data.to_frame("values" if data.name is None else data.name) if data.ndim == 1 else data
    names = tuple(map(str, frame.columns))
    if len(set(names)) < len(names):
        raise InputError("The DataFrame's columns must have different names.")
    parts = [_column(name, column) for name, (_, column) in zip(names, frame.items(), strict=True)]
    columns = tuple(each for each in parts if isinstance(each, Column))
    if not columns or not len(frame):
        raise InputError(f"The {type(data).__name__} holds no numbers.")
    labels = tuple(each for each in parts if isinstance(each, Labels))
    lines = np.arange(1, len(frame) + 1, dtype=np.int32)
    return Table(f"The {type(data).__name__}", columns, lines, labels, order=names)


def _numbers(column: Any) -> Array | None:
    """None unless it holds real numbers, in a type of their own or as Python objects."""
    if column.dtype == object:
        column = column.convert_dtypes()
    if column.dtype.kind not in "fiu":
        return None
    return np.asarray(column.to_numpy(np.float64, na_value=np.nan))


def _column(name: str, column: Any) -> Column | Labels:
    values = _numbers(column)
    if values is not None:
        infinite = np.isinf(values)
        return Column(name, Observations(np.where(infinite, np.nan, values) if infinite.any() else values))
    codes, distinct = column.factorize()
    labels = Labels(name, codes.astype(np.int32), tuple(map(str, distinct)))
    is_text = column.dtype.kind in "OU" and column.dtype.name != "category"
    return (is_text and len(distinct) and _read(labels)) or labels


def _read(labels: Labels) -> Column | None:
    """The numbers, bounds and ranges that the texts say, if they are a column of such."""
    from gausslab.tables.reading.arrays import read_texts

    texts: NDArray[np.object_] = np.array([*labels.levels, ""], object)
    return read_texts(labels.name, texts[labels.codes])
