"""Outside files of the kinds that are easily misread, against their stated counts and means."""

import json
import re

import numpy as np
import pytest

from gausslab.errors import InputError
from tests.tables.reading import read

pytestmark = pytest.mark.usefixtures("either_parser")
PLACES = {"first": 0, "second": 1, "third": 2}


def summary(values):
    values = values[~np.isnan(values)]
    return {"n": len(values), "mean": values.mean()}


def check(path, expected):
    try:
        table = read(path)
    except InputError as error:
        assert re.search(expected.get("or_refusal_naming", "(?!)"), str(error)), error
        return
    for name, figures in expected.get("columns", {}).items():
        values = table.columns[PLACES[name]].values if name in PLACES else table.numbers(name)
        assert summary(values) == pytest.approx(figures, rel=1e-8), name
    for level, figures in expected.get("groups", {}).items():
        groups = table.named[expected["group"]]
        values = table.columns[-1].values[groups.codes == groups.levels.index(level)]
        assert summary(values) == pytest.approx(figures, rel=1e-8), level


def test_every_file_reads_as_stated(outside_data):
    folder, faults = outside_data / "failing", {}
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        try:
            check(folder / name, expected)
        except (AssertionError, KeyError, IndexError) as fault:
            faults[name] = repr(fault)[:150]
    assert not faults, "\n".join(f"{name}: {fault}" for name, fault in faults.items())
