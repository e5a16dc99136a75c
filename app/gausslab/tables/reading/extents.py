"""How far the cells of a workbook's sheets reach, learnt without loading them.

calamine allocates a sheet's whole rectangle at once, and a failed allocation ends the process. So a sheet
is measured first, from the positions that its file gives.
"""

import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from posixpath import normpath
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np
from python_calamine import PasswordError

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and last cell, as row and column from 0
Pause = Callable[[], None]  # called often; may raise to cancel

_CHUNK = 1 << 19
_CELL_START = np.frombuffer(b'<c r="', np.uint8)
_LONGEST_ADDRESS = len('XFD1048576"')
_ADDRESS = re.compile(r"\$?([A-Z]*)\$?([0-9]*)", re.I)
_XLS_CELLS = frozenset({0x0006, 0x00BD, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E})
_XLS_START, _XLS_DIMENSIONS, _XLS_SEVERAL, _XLS_ENCRYPTED = 0x0809, 0x0200, 0x00BD, 0x002F


@dataclass
class Extent:
    """The rectangle from A1 that holds every value of a sheet."""

    height: int = 0
    width: int = 0
    written: int = 0  # cells that the file spells out
    farthest: tuple[int, int] = (1, 1)  # row and column of the cell that widened the rectangle most
    merges: list[Merge] = field(default_factory=list)
    _growth: int = 0

    @property
    def area(self) -> int:
        return self.height * self.width

    @property
    def farthest_address(self) -> str:
        (row, column), letters = self.farthest, ""
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{row}"

    def add(self, row: int, column: int) -> None:
        self.written += 1
        if row > self.height or column > self.width:
            before = self.area
            self.height, self.width = max(self.height, row), max(self.width, column)
            if self.area - before > self._growth:
                self.farthest, self._growth = (row, column), self.area - before


def xlsx_members(archive: ZipFile) -> dict[str, str]:
    """The member of the archive that holds each sheet, by the sheet's name."""
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    book = next(name for name in members if name.rpartition("/")[2] == "workbook.xml")
    folder = book.removesuffix("workbook.xml")
    relations = ElementTree.fromstring(archive.read(members[f"{folder}_rels/workbook.xml.rels"]))
    targets = {relation.get("Id"): relation.get("Target", "").lower() for relation in relations}
    sheets = {}
    for sheet in ElementTree.fromstring(archive.read(members[book])).iterfind(".//{*}sheet"):
        target = next((targets.get(value, "") for key, value in sheet.items() if key.endswith("}id")), "")
        path = normpath(target.lstrip("/") if target.startswith(("/", "xl/")) else folder + target)
        if path in members:
            sheets[sheet.get("name", "")] = members[path]
    return sheets


def xlsx_extent(archive: ZipFile, member: str, pause: Pause) -> Extent:
    """Most sheets are settled by a search for addresses, which is several times as quick as parsing."""
    extent, rest = Extent(), b""
    for chunk in _chunks(archive, member, pause):
        text, _, rest = (rest + chunk).rpartition(b">")
        if (reach := _reach(text)) is None:
            return _parsed_xlsx(archive, member, pause)
        extent.height, extent.width = max(extent.height, reach[0]), max(extent.width, reach[1])
        extent.written += reach[2]
        if b"<mergeCell " in text:
            extent.merges += [_merge(ref.decode()) for ref in re.findall(rb'<mergeCell ref="(.*?)"', text)]
    return extent if extent.area <= 4 * extent.written else _parsed_xlsx(archive, member, pause)


def _reach(text: bytes) -> tuple[int, int, int] | None:
    """The last row and column, and the number of values, if every cell is written like <c r="B7"."""
    data = np.frombuffer(text + bytes(len(_CELL_START) + _LONGEST_ADDRESS), np.uint8)
    tags = np.flatnonzero(data == ord("<"))
    second, third = data[tags + 1], data[tags + 2]
    cells = tags[(second == ord("c")) & (third < ord("A"))]
    rows, columns = np.zeros((2, len(cells)), np.int64)
    usual = all((data[cells + place] == byte).all() for place, byte in enumerate(_CELL_START))
    inside = np.ones(len(cells), np.bool_)
    for place in range(len(_CELL_START), len(_CELL_START) + _LONGEST_ADDRESS):
        byte = data[cells + place]
        inside &= byte != ord('"')
        if not inside.any():
            break
        rows = np.where(inside & (byte < ord("A")), rows * 10 + (byte & 15), rows)
        columns = np.where(inside & (byte >= ord("A")), columns * 26 + (byte & 31), columns)
    prefixed = (data[np.flatnonzero(data == ord(":")) + 1] == ord("c")).any()  # as in <x:c
    if not usual or inside.any() or (prefixed and re.search(rb":c[\s>]", text)):
        return None
    values = np.count_nonzero((second == ord("/")) & (third == ord("c")))
    return int(rows.max(initial=0)), int(columns.max(initial=0)), int(values)


def _parsed_xlsx(archive: ZipFile, member: str, pause: Pause) -> Extent:
    extent, row, column = Extent(), 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        match tag.rpartition(":")[2]:
            case "row":
                row, column = int(attributes.get("r", row + 1)), 0
            case "c":
                given = _position(attributes.get("r", ""))
                row, column = given[0] or row, given[1] or column + 1
            case "v" | "is":
                extent.add(row, column)
            case "mergeCell":
                extent.merges.append(_merge(attributes["ref"]))

    _parse(archive, member, start, pause)
    return extent


def ods_extents(archive: ZipFile, pause: Pause) -> dict[str, Extent]:
    extents: dict[str, Extent] = {}
    extent, top, bottom, column = Extent(), 0, 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal extent, top, bottom, column
        if tag in ("table:table-cell", "table:covered-table-cell"):
            left, column = column, column + int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                extent.add(bottom, column)
                down = int(attributes.get("table:number-rows-spanned", 1))
                across = int(attributes.get("table:number-columns-spanned", 1))
                if down * across > 1:
                    extent.merges.append(((top, left), (top + down - 1, left + across - 1)))
        elif tag == "table:table-row":
            top, bottom, column = bottom, bottom + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag == "table:table":
            extent, bottom = extents.setdefault(attributes.get("table:name", ""), Extent()), 0

    _parse(archive, "content.xml", start, pause)
    return extents


def xlsb_extent(archive: ZipFile, member: str, pause: Pause) -> Extent:
    """A record is its type and its length, in seven bits a byte, and then its content."""
    data, extent, at, row = b"".join(_chunks(archive, member, pause)), Extent(), 0, 0

    def number() -> int:
        nonlocal at
        value = 0
        for shift in range(0, 28, 7):
            value, at = value | (data[at] & 127) << shift, at + 1
            if data[at - 1] < 128:
                break
        return value

    while at < len(data):
        kind, length = number(), number()
        if kind == 0:
            row = struct.unpack_from("<I", data, at)[0] + 1
            pause()
        elif 2 <= kind <= 11:
            extent.add(row, struct.unpack_from("<I", data, at)[0] + 1)
        at += length
    return extent


def xls_extents(file: bytes, pause: Pause) -> list[Extent]:
    """A record is its type and its length, in two bytes each, and then its content."""
    data, extents, at = _workbook_stream(file), [Extent()], 0
    while at + 10 <= len(data):
        kind, length, row, column = struct.unpack_from("<4H", data, at)
        if kind == _XLS_ENCRYPTED:
            raise PasswordError
        if kind == _XLS_START:
            extents.append(Extent())
            pause()
        elif kind in _XLS_CELLS:
            for offset in range((length - 6) // 6 if kind == _XLS_SEVERAL else 1):
                extents[-1].add(row + 1, column + offset + 1)
        elif kind == _XLS_DIMENSIONS and length == 14:  # calamine reserves room for what this claims
            top, bottom, left, right = struct.unpack_from("<2I2H", data, at + 4)
            if not (top <= bottom <= 1 << 16 and left <= right <= 1 << 14):
                raise ValueError("impossible dimensions")
        at += 4 + length
    return extents


def _workbook_stream(file: bytes) -> bytes:
    """The records of an .xls file, which is a small file system of chained sectors. Empty if it has none."""
    size = 1 << struct.unpack_from("<H", file, 30)[0]
    directory, _, small_limit, small_table, _, more = struct.unpack_from("<6I", file, 48)
    sectors = file[size:]
    listed = list(struct.unpack_from("<109I", file, 76))
    while more * size < len(sectors) and len(listed) * size < len(sectors):
        *further, more = struct.unpack_from(f"<{size // 4}I", sectors, more * size)
        listed += further
    table = b"".join(sectors[sector * size : (sector + 1) * size] for sector in listed)
    entries = _chain(sectors, size, table, directory)
    for at in range(0, len(entries), 128):
        name = entries[at : at + 64].decode("utf-16-le", "replace").split("\0")[0]
        if name == "EncryptedPackage":  # an .xlsx file with a password
            raise PasswordError
        if name in ("Workbook", "Book"):
            first, length = struct.unpack_from("<2I", entries, at + 116)
            if length >= small_limit:
                return _chain(sectors, size, table, first)[:length]
            small = _chain(sectors, size, table, struct.unpack_from("<I", entries, 116)[0])
            return _chain(small, 64, _chain(sectors, size, table, small_table), first)[:length]
    return b""


def _chain(sectors: bytes, size: int, table: bytes, sector: int) -> bytes:
    following, parts = np.frombuffer(table, "<u4", len(table) // 4).tolist(), list[bytes]()
    while sector < len(following):
        if len(parts) * size > len(sectors):
            raise ValueError("the sectors form a loop")
        parts.append(sectors[sector * size : (sector + 1) * size])
        sector = following[sector]
    return b"".join(parts)


def _chunks(archive: ZipFile, member: str, pause: Pause) -> Iterator[bytes]:
    with archive.open(member) as stream:
        while chunk := stream.read(_CHUNK):
            pause()
            yield chunk


def _parse(archive: ZipFile, member: str, start: Callable[[str, dict[str, str]], None], pause: Pause) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    for chunk in _chunks(archive, member, pause):
        parser.Parse(chunk)


def _position(address: str) -> tuple[int, int]:
    """The row and column of an address such as B7, from 1; 0 for a part that it lacks."""
    match, column = _ADDRESS.fullmatch(address), 0
    if match is None:
        raise ValueError("not an address")
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2] or 0), column


def _merge(reference: str) -> Merge:
    first, _, last = reference.partition(":")
    (top, left), (bottom, right) = _position(first), _position(last or first)
    return (top - 1, left - 1), (bottom - 1, right - 1)
