"""The array type of the core, and the two recursions that it runs along an array's first axis."""

import numpy as np
import scipy  # its submodules load on first use, which keeps them off the start-up path
from numpy.typing import NDArray

Array = NDArray[np.float64]
Integers = NDArray[np.int64]

_WIDE = 128  # from this row length on, a Python loop over rows beats a serial pass per column


def accumulate(values: Array) -> Array:
    """Running sums along the first axis, strictly in order. It may overwrite `values`."""
    if values[0].size == 1:  # only this form of `cumsum` lets other threads run
        return np.cumsum(values).reshape(values.shape)
    if values[0].size < _WIDE:
        return np.cumsum(values, axis=0)
    for row in range(1, len(values)):
        values[row] += values[row - 1]
    return values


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
