"""A source that is followed gives the table that reading it afresh would, however its bytes arrive."""

import io
import os
import random
from dataclasses import fields
from itertools import pairwise

import numpy as np
import pytest

from gausslab.errors import InputError
from gausslab.tables.reading.live.follower import Follower
from gausslab.tables.reading.live.sources import File, Pipe
from gausslab.tables.reading.problems import AmbiguousError
from gausslab.tables.reading.reader import read_table
from gausslab.tables.table import ReadOptions


def rows(header, row, count=700, end="\n"):
    return lambda dice: end.join([*header, *(row(i, dice.gauss(50, 4), dice) for i in range(count)), ""])


def bound(i, x, dice):
    return f"{i},{'<45' if x < 45 else '>57' if x > 57 else f'{x:.2f}'},{x / 7:.2f} ± 0.1"


def gap(i, x, dice):
    odd = [f"{i},", f"{i},NA", "", "# warming up", f"{i},-999", f"{i},ERR", "t,x", f"{i},{x:.1f},7,8"]
    return dice.choice(odd) if dice.random() < 0.05 and i > 3 else f"{i},{x:.2f}"


def labelled(i, x, dice):
    return f"Temperature: {x:.1f} C\nHumidity: {x / 2:.1f} %" + ("\nsensor reset" if i % 97 == 50 else "")


KINDS = {
    "one column": (rows([], lambda i, x, _: f"{x:.4f}"), "utf-8"),
    "decimal commas": (rows(["Zeit;Masse"], lambda i, x, _: f"{i};{x:.2f}".replace(".", ",")), "utf-8"),
    "UTF-16": (rows(["t\tµ (°C)"], lambda i, x, _: f"{i}\t{x:.2f}", end="\r\n"), "utf-16"),
    "UTF-16BE": (rows(["t\tĊelsius"], lambda i, x, _: f"{i}\t{x:.2f}"), "utf-16-be"),
    "a mark before UTF-8": (rows(["t,µ"], lambda i, x, _: f"{i},{x:.2f}"), "utf-8-sig"),
    "carriage returns": (rows(["t,x"], lambda i, x, _: f"{i},{x:.2f}", end="\r"), "utf-8"),
    "bounds": (rows(["id,lead,g"], bound), "utf-8"),
    "labels": (rows(["line,x"], lambda i, x, dice: f"{dice.choice('ABÜ'[: 1 + i // 250])},{x:.2f}"), "utf-8"),
    "quoted lines": (
        rows(["x,note"], lambda i, x, _: f"{x:.2f}," + ('"two\nlines"' if i % 9 == 8 else "ok")),
        "utf-8",
    ),
    "gaps": (rows(["Bench 4", "", "t,x"], gap), "utf-8"),
    "spaces": (rows(["# t x"], lambda i, x, _: f"{i:5d}  {x:8.3f}"), "utf-8"),
    "a log": (rows([], lambda i, x, _: f"T:{x:.1f}C H:{x / 2:.0f}%", 4000), "utf-8"),
    "a label a line": (rows([], labelled, 4000), "utf-8"),
    "a late label": (
        rows([], lambda i, x, _: f"T={x:.1f} H={x / 2:.0f}" + f" P={i}" * (i > 3700), 4000),
        "utf-8",
    ),
    "a late decimal mark": (
        rows(["t\tx"], lambda i, x, _: f"{i}\t{x:.{3 if i < 500 else 2}f}".replace(".", ",")),
        "utf-8",
    ),
    "late groups of thousands": (
        rows(["t;x"], lambda i, x, _: f"{i};{x:.3f}" + ",5" * (i > 500)),
        "utf-8",
    ),
    "a late text column": (
        rows(["x,code"], lambda i, x, dice: f"{x:.2f},{7 if i < 250 else dice.choice(['red', 'blue'])}"),
        "utf-8",
    ),
    "a late Windows letter": (
        rows(["x,site"], lambda i, x, _: f"{x:.2f},{'Bern' if i < 400 else 'Zürich'}"),
        "cp1252",
    ),
    "a power cut": (rows(["t,x"], lambda i, x, _: "9,4\0\0\0" * (i == 450) + f"{i},{x:.2f}"), "utf-8"),
    "a footer": (rows(["t,x"], lambda i, x, _: f"{i},{x:.2f}" if i < 699 else "Mean,50.0"), "utf-8"),
    "long enough for pandas": (
        rows(["t,x,line"], lambda i, x, _: f"{i},{x:.5f},{'AB'[i % 2]}", 90_000),
        "utf-8",
    ),
}


def content_of(table):
    columns = [
        (
            each.name,
            each.unit,
            each.limits,
            [repr_of(getattr(each.observations, f.name)) for f in fields(each.observations)],
        )
        for each in table.columns
    ]
    labels = [(each.name, each.levels, each.codes.tobytes()) for each in table.labels]
    return columns, labels, table.lines.tobytes(), table.omissions, table.options, table.order


def repr_of(array):
    return None if array is None else np.nan_to_num(array, nan=-1e300).tobytes()


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.csv"
    path.touch()
    return path


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_a_followed_file_ends_as_it_reads_afresh_and_no_table_changes(log, kind, seed):
    dice, (write, encoding) = random.Random(seed), KINDS[kind]
    data = write(dice).encode(encoding)
    cuts = sorted({0, len(data), *dice.sample(range(60), 8), *dice.sample(range(len(data)), 14)})
    follower, given = Follower(File(log)), []
    for start, end in pairwise(cuts):
        append(log, data[start:end])
        update = follower.poll()
        assert update.edition == 0
        if not isinstance(update.outcome, InputError):
            given.append((update.outcome, content_of(update.outcome)))
    assert not update.unfinished
    assert content_of(update.outcome) == content_of(read_table(log))
    assert all(content_of(table) == content for table, content in given)
    assert follower.poll() is None


def test_a_half_written_line_is_held_back(log):
    follower = Follower(File(log))
    assert "empty" in str(follower.poll().outcome)
    append(log, b"mass\n")
    assert isinstance(follower.poll().outcome, InputError)
    append(log, b"1.5\n2.5\n3")
    update = follower.poll()
    assert (update.outcome.numbers("mass").tolist(), update.unfinished) == ([1.5, 2.5], True)
    append(log, b"7.25\r")
    assert follower.poll().outcome is update.outcome
    append(log, b"\n")
    assert follower.poll().outcome.numbers("mass").tolist() == [1.5, 2.5, 37.25]


@pytest.mark.parametrize("line", [b"%d,2.5\n", b"n=%d x=2.5\n"])
def test_only_the_new_bytes_are_read(log, line):
    class Counted(io.FileIO):
        total = 0

        def read(self, size=-1):
            data = super().read(size)
            Counted.total += len(data)
            return data

    source = File(log)
    source.opened = lambda: Counted(log)
    append(log, b"".join(line % i for i in range(30_000)))
    follower = Follower(source)
    before = follower.poll().outcome
    Counted.total = 0
    append(log, line % 30_000)
    after = follower.poll().outcome
    assert after.columns[0].values.tolist() == list(range(30_001))
    assert Counted.total < 20_000 < log.stat().st_size / 10
    assert np.shares_memory(before.columns[0].values, after.columns[0].values) or b"=" in line


@pytest.mark.parametrize("later", [3, 500, 900])
@pytest.mark.parametrize("rotated", [False, True])
def test_a_file_that_is_cut_short_or_rotated_is_a_new_edition(log, rotated, later):
    log.write_text("x\n" + "1.5\n" * 500)
    follower = Follower(File(log))
    first = follower.poll()
    if rotated:
        log.rename(log.with_suffix(".old"))
        assert "no such file" in str(follower.poll().outcome)
    log.write_text("x\n" + "2.5\n" * later)
    os.utime(log, ns=(1, 1))
    update = follower.poll()
    assert update.edition > first.edition
    assert update.outcome.numbers("x").tolist() == [2.5] * later


def test_a_question_stands_until_an_option_answers_it(log):
    log.write_text("t\tx\n" + "1\t1,250\n" * 300)
    follower = Follower(File(log))
    assert isinstance(follower.poll().outcome, AmbiguousError)
    follower.read_as(ReadOptions(decimal="."))
    assert follower.poll().outcome.numbers("x").tolist() == [1250] * 300


def test_the_last_line_of_a_pipe_needs_no_end():
    out, into = os.pipe()
    pipe = Pipe(out)
    os.write(into, b"x\n1.5\n2.5\n3.5")
    os.close(into)
    while not pipe.ended:
        pipe.wait()
    update = Follower(pipe).poll()
    pipe.close()
    os.close(out)
    assert (update.ended, update.outcome.numbers("x").tolist()) == (True, [1.5, 2.5, 3.5])
