import io
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from tests.hard_inputs import NO_COMPLETE_ROW, ONE_VARIABLE, SEVERAL_VARIABLES, assert_fit

COLUMN_KEYS = {"name", "n", "missing", "mean", "variance_ml", "variance_unbiased", "sd_ml", "sd_corrected"}
COLUMN_KEYS |= {"log_likelihood", "mean_interval", "variance_interval", "shapiro"}
JOINT_KEYS = {"n", "mean", "covariance_ml", "covariance_unbiased", "rank", "log_likelihood"}


def save(rows):
    rows = [row if isinstance(row, list) else [row] for row in rows]
    lines = ["abc"[: len(rows[0])], *([repr(x).replace("nan", "NA") for x in row] for row in rows)]
    Path("x.csv").write_text("".join(",".join(line) + "\n" for line in lines))


@pytest.mark.parametrize("name", ONE_VARIABLE | SEVERAL_VARIABLES)
def test_hard_inputs(terminal, name):
    rows, expected = (ONE_VARIABLE | SEVERAL_VARIABLES)[name]
    save(rows)
    found = terminal.json("fit x.csv")
    assert_fit((found["columns"][0] if name in ONE_VARIABLE else found["joint"]).__getitem__, expected)
    text = terminal.text("fit x.csv")
    assert expected.get("note", "") in text and "nan" not in text


def test_what_is_left_out_or_dependent_is_named(terminal):
    save([2, 4, np.inf])
    assert 'line 4 ("inf")' in terminal.text("fit x.csv")
    assert terminal.json("fit x.csv")["left_out"][0]["lines"] == [4]
    save(SEVERAL_VARIABLES["dependent"][0])
    assert "a and b depend" in terminal.text("fit x.csv")
    save(NO_COMPLETE_ROW)
    assert [(c["n"], c["variance_ml"]) for c in terminal.json("fit x.csv")["columns"]] == [(4, 1)] * 3


def test_narrow_arrays(terminal):
    np.save("x.npy", np.full((200_000, 2), 1000.1, np.float32))
    column = terminal.json("fit x.npy")["columns"][1]
    assert (column["mean"], column["variance_ml"]) == (float(np.float32(1000.1)), 0)
    np.save("x.npy", np.array([30000, 30002], np.int16))
    column = terminal.json("fit x.npy")["columns"][0]
    assert (column["mean"], column["variance_ml"]) == (30001, 1)


def test_decimal_commas_from_standard_input(terminal, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"a;b\n1,5;2,25\n2,5;4,75\n")))
    assert terminal.json("fit -")["joint"]["mean"] == [2, 3.5]


def test_the_json_of_a_fit(terminal):
    rows = np.random.default_rng(0).normal(5, 2, (30, 3))
    rows[:, 2] = np.arange(30) % 2
    save(rows.tolist())
    found, x = terminal.json("fit x.csv --column b --column a --group c --level 0.9"), rows[:, 1]
    column = found["columns"][0]
    assert set(column) >= COLUMN_KEYS and set(found["joint"]) >= JOINT_KEYS
    assert (column["name"], type(column["n"]), set(column["shapiro"])) == ("b", int, {"statistic", "p"})
    assert_allclose(list(column["shapiro"].values()), stats.shapiro(x))
    assert_allclose(column["mean_interval"], stats.ttest_1samp(x, 0).confidence_interval(0.9))
    assert_allclose(found["joint"]["covariance_unbiased"], np.cov(x, rows[:, 0]))
    assert_allclose(
        [group["columns"][0]["mean"] for group in found["groups"]], [x[::2].mean(), x[1::2].mean()]
    )
    text = terminal.text("fit x.csv --group c --upper-limit 7")
    assert "b where c is 1: N = 15" in text and "Outside the limits" in text and f"{x.var():.6g}" in text


def test_a_file_as_wide_as_the_reader_allows(terminal):
    np.save("x.npy", np.random.default_rng(0).standard_normal((2, 2048)))
    assert "2 complete rows, rank 1" in terminal.text("fit x.npy")


def test_control_characters_in_a_name_do_not_reach_the_terminal(terminal):
    Path("x.csv").write_text("a\x1b[2Jb,c\n1,2\n3,5\n4,4\n")
    assert "\x1b" not in terminal.text("fit x.csv")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("fit", "Missing argument"),
        ("fit none.csv", "no such file"),
        ("fit .", "Cannot read"),
        ("fit x.csv --column z", "no numeric column 'z'. It has: a, b"),
        ("fit x.csv --group z", "to group by"),
        ("fit x.csv --sheet z", "not a workbook"),
        ("fit x.csv --level 95", "from 0.01 to 0.9999"),
        ("fit x.csv --header -1", "line number"),
    ],
)
def test_refusals(terminal, line, reason):
    save([[1, 2], [3, 5]])
    assert reason in terminal.refusal(line)


def test_published_values(terminal, outside_data):
    shutil.copytree(outside_data / "classic", ".", dirs_exist_ok=True, copy_function=shutil.copyfile)
    speed = terminal.json("fit michelson1879.csv --column Speed")["columns"][0]
    assert (speed["mean"], round(speed["sd_corrected"], 4)) == (852.4, 79.0105)
    eruptions = terminal.json("fit faithful.csv")["columns"][0]["shapiro"]
    assert (f"{eruptions['statistic']:.5f}", f"{eruptions['p']:.3e}") == ("0.84592", "9.036e-16")
    iris = terminal.json("fit iris.csv --group Species")
    mardia = iris["groups"][0]["joint"]["mardia"]
    assert_allclose(list(iris["columns"][1]["shapiro"].values()), [0.98492, 0.1012], atol=5e-5)
    found = [*mardia["skewness"].values(), *mardia["kurtosis"].values()]
    assert_allclose(found, [27.85973, 0.11276, 2.19264, 0.02833], atol=1e-5)
