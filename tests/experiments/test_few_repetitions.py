"""An error bar must hold the theory as often as it claims, however few the repetitions."""

import numpy as np
import pytest

import gausslab
from gausslab import Scenario

ESTIMATES = {
    "bias": lambda result: [result.mean_ml.at(0), result.variance_ml.at(0), result.sd_corrected.at(0)],
    "estimator_curves": lambda result: [result.measure("ml", name).at(3) for name in ("variance", "mse")],
    "sampling": lambda result: [result.variance.average, *(each.share for each in result.coverage.values())],
    "covariance": lambda result: [result.covariance_ml.at((0, 0, 1))],
    "spectrum": lambda result: [result.log_determinant_ml],
    "ensemble": lambda result: [result.squared_errors["robbins-monro"].at(-1)],
}


@pytest.mark.parametrize("repeats", [2, 12])
@pytest.mark.parametrize("name", ESTIMATES)
def test_error_bars_cover_and_are_never_zero(name, repeats):
    scenario = Scenario(n=3, max_n=5, repeats=repeats, runs=repeats, stream=4)
    runs = [ESTIMATES[name](gausslab.run(name, scenario.but(seed=seed), threads=1)) for seed in range(150)]
    simulated, error, theory = np.array([[list(vars(e).values()) for e in run] for run in runs]).T
    assert (error > 0).all()
    assert (np.abs(simulated - theory) <= 1.96 * error).mean(axis=1).min() >= 0.9
