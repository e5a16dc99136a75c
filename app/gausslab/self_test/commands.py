"""The terminal's own parts, which load only when they are needed."""

import io
import json
from contextlib import redirect_stdout
from pathlib import Path

from gausslab.assets import resource
from gausslab.cli.fit import fit
from gausslab.self_test.expectations import Check, expect, expect_close


def _fit(*options: str) -> str:
    with redirect_stdout(io.StringIO()) as out:
        fit.main([str(resource("examples", "michelson1879.csv")), *options], standalone_mode=False)
    return out.getvalue()


def _table(_: Path) -> None:
    expect("79.0105" in _fit("--column", "Speed"), "Michelson's standard deviation is not in it")


def _json(_: Path) -> None:
    expect_close(json.loads(_fit("--column", "Speed", "--json"))["columns"][0]["mean"], 852.4)


CHECKS: dict[str, Check] = {"print a table": _table, "print JSON": _json}
