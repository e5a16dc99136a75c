"""Workbooks, arrays, and files that are no tables."""

import datetime
import io
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt

from gausslab.errors import InputError
from tests.tables.reading import labels, left_out, numbers, read

ROWS = [
    ["Trial of 2024"],
    [],
    [None, "site", "x", "y"],
    [None, "north", 0.1, 10],
    [None, "south", -2.25, "NA"],
    [None, "north", "1.234,5", 30],
    [None, "Total", 1232.35, 40],
]


def xlsx(sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def xls(sheets):
    book, file = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for line, row in enumerate(rows):
            for column, cell in enumerate(row):
                sheet.write(line, column, cell)
    book.save(file)
    return file.getvalue()


def ods(sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="odf") as book:
        for name, rows in sheets.items():
            pd.DataFrame([dict(enumerate(row)) for row in rows]).to_excel(
                book, sheet_name=name, header=False, index=False
            )
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_workbooks(save):
    data = save({"Cover": [["Report"], ["Version", 2]], "Data": ROWS, "More": [["z"], [7], [8]]})
    table = read(data)
    assert numbers(table) == {"x": [0.1, -2.25, 1234.5], "y": [10, None, 30]}
    assert labels(table) == {"site": ["north", "south", "north"]}
    assert table.lines.tolist() == [4, 5, 6]
    assert (table.options.sheet, table.sheets) == ("Data", ("Cover", "Data", "More"))
    assert numbers(read(data, sheet="more")) == numbers(read(data, sheet="3")) == {"z": [7, 8]}
    assert numbers(read(data, first_row=5, last_row=5)) == {"x": [-2.25]}
    with pytest.raises(InputError, match='The sheets are "Cover", "Data", "More"'):
        read(data, sheet="Missing")


def test_dates_and_errors_are_not_numbers():
    day = datetime.date(2024, 1, 5)
    table = read(xlsx({"A": [[], [], ["day", "x"], [day, 1.5], [day, "#DIV/0!"], [day, 2.5]]}))
    assert numbers(table) == {"x": [1.5, None, 2.5]}
    assert left_out(table)["x", "an error value"] == (5,)


@pytest.mark.parametrize(
    "array",
    [
        np.full((200_000, 2), 1000.1, np.float32),
        np.array([30000, 30002], np.int16),
        np.asfortranarray(np.arange(6.0).reshape(3, 2)).astype(">f8"),
    ],
)
def test_arrays_keep_their_exact_values(array):
    columns = [column.values for column in read(npy(array)).columns]
    assert np.array_equal(columns, array.astype(np.float64).reshape(len(array), -1).T)


def test_an_array_with_fields():
    table = read(npy(np.array([("a", 2.0), ("b", np.inf), ("a", 4.0)], [("g", "U1"), ("x", "f8")])))
    assert (numbers(table), labels(table)) == ({"x": [2, None, 4]}, {"g": ["a", "b", "a"]})
    assert left_out(table) == {("x", "not finite"): (2,)}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"only,words\nin,here\n", "No table of numbers"),
        (b"%PDF-1.7\n1 0 obj", "a PDF document"),
        (b'{"x": [1, 2, 3]}', "a JSON file"),
        (np.random.default_rng(0).bytes(5000), "not text"),
        (xlsx({"A": ROWS})[:2000], "damaged"),
        (npy(np.array([{}, 1], object)), "never unpickled"),
        (npy(np.ones(100))[:-8], "not a complete"),
        (npy(np.ones((2, 2, 2))), "rows and columns only"),
        (npy(np.ones(3, complex)), "not real numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_paths(tmp_path):
    path = tmp_path / "really text.xls"
    with pytest.raises(InputError, match=r"Cannot read really text\.xls: no such file"):
        read(path)
    with pytest.raises(InputError, match="Cannot read"):
        read(tmp_path)
    path.write_text("x\ty\n1\t2\n")
    assert (read(path).name, numbers(read(path))) == ("really text.xls", {"x": [1], "y": [2]})


def test_short_files_and_the_importer_need_no_pandas():
    code = (
        "import sys, gausslab.ui.importing.importer, gausslab.tables.examples as e;"
        "e.read_example('penguins'); sys.exit('pandas' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
