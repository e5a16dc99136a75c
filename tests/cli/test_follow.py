"""`gausslab fit --follow`, as a real process."""

import json
import signal
import statistics
import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def following(*arguments):
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-m", "gausslab", "fit", *map(str, arguments), "--follow"]
    if sys.platform != "win32":  # a background job inherits an ignored Ctrl-C
        streams["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, text=True, bufsize=1, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def assert_fits(line, readings):
    (column,) = json.loads(line, parse_constant=pytest.fail)["columns"]
    expected = len(readings), statistics.fmean(readings), statistics.pvariance(readings)
    assert (column["n"], column["mean"], column["variance_ml"]) == pytest.approx(expected)


def test_a_pipe_gives_a_line_for_each_update_and_ends_with_it():
    with following("-", "--json") as process:
        process.stdin.write("mass\n")
        readings = []
        for reading in (2.5, 4.25, 3.5):
            readings.append(reading)
            process.stdin.write(f"{reading}\n")
            assert_fits(process.stdout.readline(), readings)
        out, error = process.communicate("7.5")
    assert_fits(out, [*readings, 7.5])
    assert (process.returncode, error) == (0, "")


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_file_is_followed_through_a_rotation_until_ctrl_c(tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("mass\n1.5\n99.5\n2.5\n")
    with following(log, "--exclude", 3) as process:
        assert process.stdout.readline() == "mass: n = 2, mean 2, ML variance 0.25\n"
        log.rename(tmp_path / "log.1")
        log.write_text("mass\n3.5\n7.5\n")
        assert process.stdout.readline() == "mass: n = 2, mean 5.5, ML variance 4\n"
        process.send_signal(signal.SIGINT)
        out, error = process.communicate(timeout=60)
    assert (process.returncode, out, error.strip()) == (
        130,
        "",
        "gausslab: log.csv was replaced, and is read anew, with no line excluded.",
    )


def test_a_pipe_that_ends_without_a_table_is_refused():
    with following("-") as process:
        out, error = process.communicate("no\nnumbers\n")
    assert (process.returncode, out) == (2, "")
    assert error == "gausslab: No table of numbers was found in Standard input.\n"


def test_what_cannot_be_followed_is_refused(terminal, tmp_path):
    (tmp_path / "a.csv").touch()
    assert "no such file" in terminal.refusal("fit absent.csv --follow")
    assert "one file" in terminal.refusal("fit a.csv a.csv --follow")
    assert "decimal mark" in terminal.refusal("fit a.csv --follow --decimal x")
