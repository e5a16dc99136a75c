"""A seed gives the digits that it gave in the released version, as recorded in seeds.json.

Do not record them again to make this pass: a difference here changes results that users have saved.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import gausslab

RECORDS = json.loads(Path(__file__).with_name("seeds.json").read_text(encoding="utf-8"))


def result_of(record):
    if "call" in record:
        return getattr(gausslab, record["call"])(**record["settings"])
    return gausslab.run(record["run"], gausslab.Scenario(**record["settings"]), stop_at=record.get("stop_at"))


def field(value, path):
    """A path has attributes, keys, indices and calls, as in "0.fit.mean" and "measure(ml,mse).theory"."""
    for part in path.split("."):
        name, _, arguments = part.removesuffix(")").partition("(")
        if isinstance(value, dict):
            value = value[name]
        else:
            value = value[int(name)] if name.isdigit() else getattr(value, name)
        if arguments:
            value = value(*arguments.split(","))
    return value


def digest(value):
    """Up to three numbers as they are. Of more: the middle one, the last, and the sum of the finite sizes."""
    flat = np.ravel(value).astype(float)
    return (
        flat
        if len(flat) <= 3
        else np.r_[flat[len(flat) // 2], flat[-1], np.abs(flat[np.isfinite(flat)]).sum()]
    )


@pytest.mark.parametrize("record", RECORDS, ids=lambda record: record.get("call") or f"run-{record['run']}")
def test_a_seed_keeps_its_digits(record):
    result = result_of(record)
    for path, recorded in record["values"].items():
        # BLAS kernels round differently, by about 1e-13. A null stands for NaN.
        assert_allclose(digest(field(result, path)), np.array(recorded, float), 1e-11, 1e-15, err_msg=path)


def test_the_bias_curve_draws_from_the_population_that_it_is_given():
    """The one intended difference: the released version drew Gaussians here."""
    record = next(
        each for each in RECORDS if each.get("call") == "bias" and each["settings"].get("max_n") == 30
    )
    settings = {name: value for name, value in record["settings"].items() if name != "max_n"}
    assert settings["population"] != "gaussian"
    curve = gausslab.run("bias_curve", gausslab.Scenario(**settings))
    assert_allclose(digest(curve.variance_ml.simulated), record["values"]["variance_ml.simulated"], 1e-11)
