"""Workbooks that would take too much memory or time to load."""

import io
import re
import struct
import threading
import zipfile

import openpyxl
import pytest
import xlwt

from gausslab.errors import InputError
from gausslab.tables.reading import sheets
from gausslab.tables.reading.reader import glimpse, read_table
from gausslab.tables.table import AUTOMATIC
from tests.tables.reading import numbers, read
from tests.tables.test_formats import ods, xlsx

ROWS = [["x", "y"], [1.5, 4], [2.5, 7], [3.25, 5]]
TABLE = {"x": [1.5, 2.5, 3.25], "y": [4, 7, 5]}


def rewritten(data, member, change):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == member else old.read(name))
    return file.getvalue()


def far_xlsx(address, value="note"):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.active[address].number_format = "0.0"
    book.active[address] = value
    book.save(file)
    return file.getvalue()


def far_ods(rows, columns, cell='<table:table-cell office:value-type="float" office:value="1"/>'):
    far = (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell/></table:table-row>'
        f'<table:table-row><table:table-cell table:number-columns-repeated="{columns}"/>{cell}'
        "</table:table-row></table:table>"
    )
    return rewritten(ods({"A": ROWS}), "content.xml", lambda xml: xml.replace("</table:table>", far))


def far_xls():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("A")
    sheet.write(0, 0, 1.5)
    sheet.write(65535, 255, "note")
    book.save(file)
    return file.getvalue()


def far_xlsb():
    def cell(row, column):
        return b"\0\4" + struct.pack("<I", row) + b"\5\x10" + struct.pack("<IId", column, 0, 1.5)

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
        archive.writestr("xl/worksheets/sheet1.bin", cell(0, 0) + cell(999_999, 26))
    return file.getvalue()


def respelled(change):
    return rewritten(far_xlsx("CV900000"), "xl/worksheets/sheet1.xml", change)


@pytest.mark.parametrize(
    ("make", "address"),
    [
        (lambda: far_xlsx("XFD1048576"), "XFD1048576"),
        (lambda: far_xlsx("CV900000"), "CV900000"),
        (lambda: respelled(lambda xml: xml.replace('"', "'")), "CV900000"),
        (lambda: respelled(lambda xml: re.sub(r'<c (r="\w+") ([^>]*)>', r"<c \2 \1>", xml)), "CV900000"),
        (lambda: far_ods(999_995, 98), "CU1000000"),
        (far_xls, "IV65536"),
        (far_xlsb, "AA1000000"),
    ],
)
def test_a_far_cell_is_named_before_its_sheet_is_loaded(make, address):
    with pytest.raises(InputError, match=f"stray cell at {address},"):
        read(make())


@pytest.mark.parametrize(
    "make",
    [
        lambda: far_xlsx("A1000000"),
        lambda: far_xlsx("XFD9"),
        lambda: far_ods(500_000, 3),
        lambda: far_xlsx("XFD1048576", value=None),
        lambda: far_ods(1_000_000, 1000, cell=""),
    ],
)
def test_cheap_strays_and_empty_formatted_cells_are_no_obstacle(make):
    assert numbers(read(make())) == TABLE


def test_a_far_cell_in_another_sheet_is_no_obstacle():
    data = xlsx({"A": ROWS, "B": [[1]]})
    data = rewritten(data, "xl/worksheets/sheet2.xml", lambda xml: xml.replace('r="A1"', 'r="ZZ999999"'))
    assert numbers(read(data)) == TABLE
    with pytest.raises(InputError, match='Sheet "B" has a stray cell at ZZ999999'):
        read(data, sheet="B")


@pytest.mark.parametrize(
    "load",
    [
        lambda data, cancel: read_table(data, progress=cancel),
        lambda data, cancel: glimpse(data, AUTOMATIC, cancel),
    ],
)
def test_cancelling_does_not_wait_for_the_library(monkeypatch, load):
    started, released = threading.Event(), threading.Event()

    class Slow:
        @staticmethod
        def from_filelike(file):
            started.set()
            released.wait()

    def cancel(share):
        if started.is_set():
            raise KeyboardInterrupt

    monkeypatch.setattr(sheets, "CalamineWorkbook", Slow)
    try:
        with pytest.raises(KeyboardInterrupt):
            load(xlsx({"A": ROWS}), cancel)
    finally:
        released.set()


def test_a_sound_zip_is_not_called_damaged():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("data.csv", "x\n1\n2\n")
    with pytest.raises(InputError, match="is a zip archive"):
        read(file.getvalue())


def test_a_protected_workbook_is_not_called_damaged():
    locked = rewritten(ods({"A": ROWS}), "META-INF/manifest.xml", lambda xml: xml + "<encryption-data/>")
    renamed = far_xls().replace(
        "Workbook\0\0\0\0\0\0\0\0".encode("utf-16-le"), "EncryptedPackage".encode("utf-16-le")
    )
    for data in (locked, renamed):
        with pytest.raises(InputError, match="protected by a password"):
            read(data)
