"""The terminal's own parts, which load only when they are needed."""

import io
import json
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from gausslab.assets import resource
from gausslab.self_test.expectations import Check, expect, expect_close

Main = Callable[[list[str]], int]


def _fit(main: Main, *options: str) -> str:
    with redirect_stdout(io.StringIO()) as out:
        main(["fit", str(resource("examples", "michelson1879.csv")), "--column", "Speed", *options])
    return out.getvalue()


def _table(main: Main, _: Path) -> None:
    expect("79.0105" in _fit(main), "Michelson's standard deviation is not in it")


def _json(main: Main, _: Path) -> None:
    expect_close(json.loads(_fit(main, "--json"))["columns"][0]["mean"], 852.4)


def _bounds(main: Main, folder: Path) -> None:
    """Limits that are symmetric about 2, as the exact values are."""
    (folder / "bounds.csv").write_text("x\n<0\n1\n3\n>4\n2\n", "utf-8")
    with redirect_stdout(io.StringIO()) as out:
        main(["fit", str(folder / "bounds.csv"), "--json"])
    column = json.loads(out.getvalue())["columns"][0]
    expect_close([column["n"], column["mean"], sum(column["mean_interval"])], [5, 2, 4], 1e-6)


def checks(main: Main) -> dict[str, Check]:
    return {
        "print a table": partial(_table, main),
        "print JSON": partial(_json, main),
        "fit bounds": partial(_bounds, main),
    }
