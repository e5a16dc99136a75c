"""Cells that state a bound, a range or an uncertainty."""

from math import inf, nan

import numpy as np
import pytest

from gausslab.tables.reading import delimited
from tests.tables.reading import labels, numbers, read

pytestmark = pytest.mark.usefixtures("either_parser")

CELLS = {
    "<0.5": (-inf, 0.5, nan),
    "≤ 0.5": (-inf, 0.5, nan),
    "<-2": (-inf, -2, nan),
    "0.5 U": (-inf, 0.5, nan),
    "ND (<0.5)": (-inf, 0.5, nan),
    "ND": (-inf, nan, nan),
    "<LOD": (-inf, nan, nan),
    "BDL": (-inf, nan, nan),
    ">20": (20, inf, nan),
    ">=1e3": (1000, inf, nan),
    "600-650": (600, 650, nan),
    "-5.5 – -2.5": (-5.5, -2.5, nan),
    "15 to 30": (15, 30, nan),
    "9.81 ± 0.02": (9.81, 9.81, 0.02),
    "9.81+/-0.02": (9.81, 9.81, 0.02),
    "50 ± 2%": (50, 50, 1),
    "1.532(3)": (1.532, 1.532, 0.003),
    "6.674(15)e-11": (6.674e-11, 6.674e-11, 1.5e-13),
    "0.7 J": (0.7, 0.7, nan),
    "2019-20": (nan, nan, nan),
    "2024-01-05": (nan, nan, nan),
}


def parts(column):
    seen = column.observations
    high = seen.low if seen.high is None else seen.high
    return np.array(
        [seen.low, high, np.full(len(seen), nan) if seen.uncertainty is None else seen.uncertainty]
    ).T


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("place", [0, 2, 4])
@pytest.mark.parametrize("cell", CELLS)
def test_a_cell_among_numbers(cell, place, mark):
    cells = ["1.25", "2.5", "3.75", "7.5"]
    cells.insert(place, cell)
    text = "i;x\n" + "".join(f"{i};{cell}\n" for i, cell in enumerate(cells))
    index, column = read(text.replace(".", mark)).columns
    np.testing.assert_array_equal(parts(column)[place], CELLS[cell])
    assert (index.observations.high, index.observations.uncertainty) == (None, None)


@pytest.mark.parametrize("mark", ".,")
def test_many_different_statements(mark, monkeypatch):
    monkeypatch.setattr(delimited, "PIECE_BYTES", 50_000)
    cells, expected = [], []
    for i, value in enumerate(np.random.default_rng(3).uniform(0, 30, 3000)):
        a, b = f"{value:.3f}", f"{value + 1:.2f}"
        x, y = float(a), float(b)
        ways = [(a, x, x, nan), (f"<{a}", -inf, x, nan), (f"≥ {a}", x, inf, nan), (f"{a}-{b}", x, y, nan)]
        ways += [(f"{b}-{a}", nan, nan, nan)] * (y > 1000 * x) + [
            (f"{a} ± {b}", x, x, y),
            (f"{a}(12)", x, x, 0.012),
        ]
        cells.append(ways[i % len(ways)][0])
        expected.append(ways[i % len(ways)][1:])
    text = "i;x\n" + "".join(f"{i};{cell}\n" for i, cell in enumerate(cells))
    np.testing.assert_array_equal(parts(read(text.replace(".", mark)).columns[1]), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<0.5\n<0.5\n0.7\n", [(-inf, 0.5), (-inf, 0.5), (0.7, 0.7)]),
        ("x\n15 to 30\n20 to 25\n", [(15, 30), (20, 25)]),
        ("x\n<1\n>5\n<1\n", [(-inf, 1), (5, inf), (-inf, 1)]),
        ("x\n<0.5 mg/L\n0.7 mg/L\n0.9 mg/L\n", [(-inf, 0.5), (0.7, 0.7), (0.9, 0.9)]),
        ("x\n<1,200\n1,300.5\n950-1,100\n", [(-inf, 1200), (1300.5, 1300.5), (950, 1100)]),
        ("x\n0,7\n<0,5\n1,25\n", [(0.7, 0.7), (-inf, 0.5), (1.25, 1.25)]),
        ("x\n12 U\n14 U\n11 U\n", [(12, 12), (14, 14), (11, 11)]),
    ],
)
def test_one_column(text, expected):
    (column,) = read(text).columns
    np.testing.assert_array_equal(parts(column)[:, :2], expected)


@pytest.mark.parametrize(
    "cells",
    [
        ["1001-1203", "1002-1300", "1001-1450"],
        ["2019-20", "2020-21", "2021-22"],
        ["2018-2019", "2019-2020", "2020-2021"],
        ["<18", "18-24", "25-64", "65+"],
        ["<5", ">=5", "<5"],
        ["0", "1-2", "3-5", ">5"],
    ],
)
def test_labels_stay_labels(cells):
    table = read("kind,x\n" + "".join(f"{cell},{i}.5\n" for i, cell in enumerate(cells)))
    assert labels(table) == {"kind": cells}


def test_ranges_are_measurements_when_numbers_follow_far_down():
    ranges = [(i, i + 5) for i in range(1, 301)]
    exact = [(i + 0.5, i + 0.5) for i in range(400)]
    cells = [f"{low}-{high}" for low, high in ranges] + [str(value) for value, _ in exact]
    column = read("y,x\n" + "".join(f"{i % 7}.5,{cell}\n" for i, cell in enumerate(cells))).named["x"]
    np.testing.assert_array_equal(parts(column)[:, :2], ranges + exact)


def test_bands_may_be_names():
    table = read("site,<5,5-10,>10\na,1.5,2,3\nb,2.5,7,1\n")
    assert numbers(table) == {"<5": [1.5, 2.5], "5-10": [2, 7], ">10": [3, 1]}
