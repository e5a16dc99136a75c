from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(autouse=True)
def _log(terminal):
    Path("log.csv").write_text("site,x\nA,1.5\nB,2.5\nB,40\nB,6.25\nA,3\nB,7.5\nB,99\n")


def test_where_and_exclude_choose_the_rows_and_say_so(terminal):
    line = "fit log.csv --where site=B --where 'line<8' --exclude 4"
    result = terminal.json(line)
    (column,), kept = result["columns"], [2.5, 6.25, 7.5]
    assert (column["n"], column["mean"], column["variance_ml"]) == pytest.approx(
        (3, np.mean(kept), np.var(kept))
    )
    assert (result["where"], result["excluded_lines"]) == (["site=B", "line<8"], [4])
    assert "Only rows where site=B, line<8\nExcluded lines: 4\n" in terminal.text(line)


@pytest.mark.parametrize(
    ("flags", "problem"),
    [("--where place=B", "Use: x, site, line"), ("--where site=b", "A, B"), ("--exclude 9", "lines 2 to 8")],
)
def test_a_mistake_is_explained(terminal, flags, problem):
    assert problem in terminal.refusal(f"fit log.csv {flags}")
