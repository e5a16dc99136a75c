"""The array type of the core, and the two recursions that it runs along an array's first axis."""

from itertools import pairwise

import numpy as np
import scipy  # its submodules load on first use, which keeps them off the start-up path
from numpy.typing import NDArray

Array = NDArray[np.float64]
Integers = NDArray[np.int64]

_WIDE = 128  # from this row length on, a Python loop over rows beats a serial pass per column


def accumulate(values: Array, rows: Integers | None = None) -> Array:
    """Running sums along the first axis, strictly in order, at the sorted `rows` or at all of them.

    It may overwrite `values`, which must be contiguous.
    """
    if values[0].size == 1:  # only this form of `cumsum` lets other threads run
        values = np.cumsum(values).reshape(values.shape)
    elif values[0].size < _WIDE:
        values = np.cumsum(values, axis=0)
    else:
        for before, row in pairwise(range(len(values)) if rows is None else [0, *rows.tolist()]):
            if row == before + 1:
                values[row] += values[before]
            else:  # along a slow axis, `sum` adds row after row too
                values[row] = values[before : row + 1].sum(axis=0)
    if rows is None:
        return values
    return values[rows[0] : rows[-1] + 1] if rows[-1] - rows[0] < len(rows) else values[rows]


def affine(keep: Array, add: Array, start: Array | float) -> Array:
    """y₀ = start and y_k = keep_k y_{k−1} + add_k. Shapes: keep (K,), add (K, ...), result (K+1, ...).

    The recursion is a bidiagonal system, so LAPACK runs it in one call.
    """
    steps = len(keep)
    wide = add[0].size >= _WIDE
    path = np.empty((steps + 1, add[0].size), order="C" if wide else "F")
    path[0] = np.ravel(start)
    path[1:] = add.reshape(steps, -1)
    if wide:
        for step in range(steps):
            path[step + 1] += keep[step] * path[step]
    else:
        band = np.empty((2, steps + 1), order="F")
        np.negative(keep, out=band[0, 1:])
        path = scipy.linalg.lapack.dtbtrs(band, path, uplo="U", trans="T", diag="U", overwrite_b=True)[0]
    return path.reshape(steps + 1, *add.shape[1:])
