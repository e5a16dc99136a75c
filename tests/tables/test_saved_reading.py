"""What the reader understood survives in a scenario file, and its options reach the command line."""

import json

from click.testing import CliRunner

from gausslab.cli.fit import fit
from gausslab.scenario import storage
from gausslab.scenario.scenario import Scenario
from tests.tables.reading import read

ROWS = "run,USL,a,b,c,d\nx,11,10.5,-1,9.5,10\n"


def test_limits_order_and_options_are_saved(tmp_path):
    table = read(ROWS, transpose=True, missing_code="-1")
    storage.save(storage.Saved(Scenario().but(data=table, columns=("x",))), tmp_path / "a.gausslab")
    loaded = storage.load(tmp_path / "a.gausslab").scenario.data
    assert (loaded.columns[0].limits, loaded.order) == ((None, 11), ("run", "x"))
    assert (loaded.options.transpose, loaded.options.missing_code) == (True, "-1")


def test_the_flags():
    flags = ["-", "--json", "--transpose", "--missing-code", "-1", "--missing-code", "10.5"]
    (column,) = json.loads(CliRunner().invoke(fit, flags, input=ROWS).stdout)["columns"]
    assert (column["n"], column["mean"]) == (2, 9.75)
