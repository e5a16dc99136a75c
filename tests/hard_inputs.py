"""Inputs that have broken other statistics software, with their right fits. None: there is no such number."""

from math import inf, nan

import numpy as np
from numpy.testing import assert_allclose

ONE_VARIABLE = {
    "large offset": ([4000000001, 4000000002, 4000000006], {"mean": 4000000003, "variance_ml": 14 / 3}),
    "equal tenths": ([0.1] * 3, {"mean": 0.1, "variance_ml": 0, "degenerate": True, "log_likelihood": None}),
    "equal and huge": ([1e17 / 3] * 7, {"mean": 1e17 / 3, "variance_ml": 0, "degenerate": True}),
    "huge": ([3e160, -3e160], {"mean": 0, "sd_ml": 3e160, "variance_ml": None, "note": "out of float range"}),
    "tiny": ([3e-170, -3e-170], {"sd_ml": 3e-170, "variance_ml": None, "note": "out of float range"}),
    "largest": ([1.7e308, -1.7e308, 1.7e308, -1.7e308], {"mean": 0, "sd_ml": 1.7e308}),
    "infinite cell": ([2, 4, inf], {"n": 2, "missing": 1, "mean": 3, "variance_ml": 1}),
    "one value": ([5], {"n": 1, "mean": 5, "variance_ml": 0, "variance_unbiased": None}),
}
NO_COMPLETE_ROW = [[1, 1, nan], [-1, -1, nan], [nan, 1, 1], [nan, -1, -1], [1, nan, -1], [-1, nan, 1]]
SEVERAL_VARIABLES = {
    "no complete row": (NO_COMPLETE_ROW, {"n": 0, "log_likelihood": None, "note": "No row is complete"}),
    "one row": (
        [[2, 5, 9]],
        {
            "mean": [2, 5, 9],
            "covariance_ml": [[0] * 3] * 3,
            "covariance_unbiased": [[None] * 3] * 3,
            "rank": 0,
        },
    ),
    "unlike scales": (
        [[a, b] for a in (1e6, -1e6) for b in (1e-6, -1e-6)],
        {"rank": 2, "log_likelihood": -11.351508265637},
    ),
    "dependent": (
        [[0, 32], [10, 50], [20, 68]],
        {"rank": 1, "log_likelihood": None, "note": "depend linearly"},
    ),
}


def assert_fit(read, expected):
    """`read` gives a field by its name."""
    for name, value in expected.items():
        if isinstance(value, str):
            assert value in read(name)
        else:
            assert_allclose(np.array(read(name), float), np.array(value, float), rtol=1e-13, err_msg=name)
