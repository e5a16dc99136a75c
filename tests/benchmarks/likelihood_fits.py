"""The work behind the likelihood cases. Arrays are made on the first call, which is never the best one."""

import subprocess
from functools import cache

import numpy as np
import scipy

from gausslab.core.bounds.censored import Censored
from gausslab.core.covariance import autoregressive
from gausslab.core.incomplete import fit_incomplete
from gausslab.core.observations import Observations

_LAVAAN = """
library(lavaan)
x <- as.data.frame(matrix(readBin("gaps.bin", "double", 1e6), ncol = 10))
cat(min(replicate(2, system.time(lavCor(x, missing = "ml", output = "sampstat"))[["elapsed"]])))
"""


def censored():
    return Censored.of(Observations(*_ends()).checked()).fit


def censored_by_scipy():
    low, high = _ends()
    return scipy.stats.norm.fit(scipy.stats.CensoredData.left_censored(high, low < high))


def incomplete():
    return fit_incomplete(list(_columns()))


def incomplete_by_lavaan():
    """The seconds of the fit alone, as R times it."""
    _columns().tofile("gaps.bin")
    return float(subprocess.run(["Rscript", "-e", _LAVAAN], stdout=subprocess.PIPE, check=True).stdout)


@cache
def _ends():
    random = np.random.default_rng(7)
    x, limit = random.normal(10, 2, 1_000_000), random.choice([8.0, 9, 10], 1_000_000)
    return np.where(x < limit, -np.inf, x), np.maximum(x, limit)


@cache
def _columns():
    random = np.random.default_rng(7)
    rows = random.multivariate_normal(np.arange(10), autoregressive(10, 0.6), 100_000)
    return np.where(random.random(rows.shape) < 0.1, np.nan, rows).T.copy()
