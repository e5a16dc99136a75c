"""Text beyond the first lines, from which the layout is guessed."""

import numpy as np
import pytest

from gausslab.errors import InputError
from gausslab.tables.reading import delimited, problems
from gausslab.tables.reading.reader import read_table
from tests.tables.reading import labels, left_out, numbers, read

ROWS = 60_000


@pytest.fixture(autouse=True)
def many_pieces(monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_BYTES", 100_000)


def test_odd_lines_far_down_are_each_accounted_for():
    lines = ["g,x,y", *(f"{'ab'[i % 2]},{i}.5,{-i}" for i in range(ROWS)), "Total,1,1"]
    odd = {
        20_000: "a,#N/A,1",
        30_000: "",
        40_000: "a,1,2,3,4",
        45_000: "g,x,y",
        50_000: '"c,\nd",−7.5,"1,000.5"',
    }
    for line, text in odd.items():
        lines[line - 1] = text
    table = read("\n".join(lines))
    assert left_out(table) == {
        ("x", "an error value"): (20_000,),
        (None, "empty"): (30_000,),
        (None, "more cells than the table has columns"): (40_000,),
        (None, "the header again"): (45_000,),
        (None, "a total or other summary"): (ROWS + 3,),
    }
    expected = {i + 2 + (i + 2 > 50_000): i + 0.5 for i in range(ROWS) if i + 2 not in odd}
    assert dict(zip(table.lines.tolist(), numbers(table)["x"], strict=True)) == expected | {
        20_000: None,
        50_000: -7.5,
    }
    assert set(labels(table)["g"]) == {"a", "b", "c, d"}


@pytest.mark.parametrize(
    ("separator", "early", "late", "expected"),
    [
        ("\t", "12", "1,5", (12, 1.5)),
        (";", "12", "1.5", (12, 1.5)),
        ("\t", "1,234", "1,234.5", (1234, 1234.5)),
        ("\t", "1,234", "0,5", (1.234, 0.5)),
        ("\t", "1.234", "1.234,5", (1234, 1234.5)),
        (",", "", "2.5", (None, 2.5)),
    ],
)
def test_later_rows_correct_the_first_guess(separator, early, late, expected):
    rows = [f"{i}{separator}{early}" for i in range(ROWS)] + [f"7{separator}{late}"] * 5
    values = numbers(read("\n".join([f"i{separator}x", *rows])))["x"]
    assert values == [expected[0]] * ROWS + [expected[1]] * 5


def test_the_first_accent_may_come_late():
    table = read(("g,x\n" + "plain,1.5\n" * ROWS + "café,2.5\n").encode("cp1252"))
    assert (table.labels[0].levels, table.options.encoding) == (("plain", "café"), "Windows-1252")


def test_a_long_preamble():
    table = read("".join(f"Setting {i},{i}\n" for i in range(3000)) + "t,x\n" + "1.5,2.5\n" * 100)
    assert numbers(table) == {"t": [1.5] * 100, "x": [2.5] * 100}


def test_a_column_of_all_different_texts_is_reported_and_not_kept():
    table = read("id,x\n" + "".join(f"part-{i},{i}.5\n" for i in range(ROWS)))
    assert (table.labels, [(o.column, o.count) for o in table.omissions]) == ((), [("id", ROWS)])


@pytest.mark.parametrize("odd", ["<{}", "about {}", "{} kg"])
def test_numbers_are_kept_however_many_different_texts_stand_among_them(odd):
    cells = [odd.format(f"{i}.25") if i % 5 < 2 else f"{i}.25" for i in range(130_000)]
    table = read("i,x\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells)))
    assert numbers(table)["x"] == [None if i % 5 < 2 else i + 0.25 for i in range(130_000)]


def test_two_thousand_columns():
    values = np.random.default_rng(1).normal(size=(30, 2000))
    table = read("\n".join(",".join(map(repr, row)) for row in values.tolist()))
    assert np.array_equal([column.values for column in table.columns], values.T)


def test_progress_rises_to_one_and_can_cancel():
    data, shares = b"x,y\n" + b"1.5,2.5\n" * 200_000, []
    read_table(data, progress=shares.append)
    assert shares == sorted(shares) and shares[-1] == 1 and len(set(shares)) > 5

    def cancel(share):
        if share > 0.2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read_table(data, progress=cancel)


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="3,000 columns; the limit is 2,048"):
        read(("1.5," * 2999 + "2\n") * 3, transpose=False)
    with pytest.raises(InputError, match="A line is longer"):
        read("1.5 " * 2_000_000)
    monkeypatch.setattr(problems, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="the limit is"):
        read("1\n" * 6)
