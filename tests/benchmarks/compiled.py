"""The stream as a parallel loop compiled by numba, which happens on import."""

import numba
import numpy as np


@numba.njit("UniTuple(float64, 2)(float64)", parallel=True)
def converge(max_n):
    total = squares = 0.0
    for _ in numba.prange(int(max_n)):
        z = np.random.standard_normal()  # noqa: NPY002 (numba has no Generator in parallel loops)
        total += z
        squares += z * z
    return total / max_n, squares / max_n - (total / max_n) ** 2
