"""The work behind the fitting cases. Arrays are made on the first call, which is never the best one."""

import io
import time
from functools import cache
from pathlib import Path

import numpy as np
import scipy

import gausslab


def write_csv(file, rows, columns):
    """Repeats a block of rows, as formatting them all would take longer than the benchmarks."""
    began, length = time.perf_counter(), min(rows, 2_000_000 // columns)
    np.savetxt(block := io.BytesIO(), _array(length, columns), "%.5f", ",")
    header = ",".join(f"x{index}" for index in range(columns)) + "\n"
    Path(file).write_bytes(header.encode() + block.getvalue() * (rows // length))
    return time.perf_counter() - began


def fit(shape):
    return gausslab.fit(_array(*shape))


def fit_by_library(shape):
    if len(shape) == 1:
        return scipy.stats.norm.fit(_array(*shape))
    from sklearn.covariance import EmpiricalCovariance

    return EmpiricalCovariance().fit(_array(*shape))


def fit_file(file):
    return gausslab.report(gausslab.read_table(file))


def fit_file_by_pandas(file):
    import pandas

    return pandas.read_csv(file).cov()


@cache
def _array(*shape):
    return np.random.default_rng(7).normal(500, 20, shape)
