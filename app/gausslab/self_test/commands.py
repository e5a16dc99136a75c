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


def checks(main: Main) -> dict[str, Check]:
    return {"print a table": partial(_table, main), "print JSON": partial(_json, main)}
