"""The way in: any supported file, or pasted bytes, to a Table."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Literal

from gausslab.errors import InputError
from gausslab.tables.arrays import read_array
from gausslab.tables.delimited import first_lines, read_text
from gausslab.tables.options import checked
from gausslab.tables.problems import MAX_BYTES, check_size, excerpt
from gausslab.tables.table import ReadOptions, Table
from gausslab.tables.text import Text
from gausslab.tables.workbook import load_sheet, open_workbook, read_workbook, sheet_names, sheet_rows

Kind = Literal["text", "workbook", "array"]

AUTOMATIC = ReadOptions()
_KINDS: dict[bytes, Kind] = {b"PK\3\4": "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"\x93NUMPY": "array"}
_FOREIGN = {
    b"%PDF": "a PDF document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a compressed file",
    b"PAR1": "a Parquet file",
    b"\x89HDF": "an HDF5 file",
    b"MATLAB 5": "a MATLAB file",
    b"SQLite format": "a database",
    b"<?xml": "an XML file",
    b"<!DOCTYPE": "a web page",
    b"<html": "a web page",
}


@dataclass(frozen=True)
class Glimpse:
    """The start of a file as it stands, to show beside what was understood."""

    kind: Kind
    lines: tuple[str, ...] = ()  # from line 1, with tabs between a sheet's cells
    sheets: tuple[str, ...] = ()


def read_table(
    source: Path | bytes,
    options: ReadOptions = AUTOMATIC,
    *,
    name: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """Reads a file, or the bytes of one. The kind is told from the content, not the name.

    `progress` gets a rising share from 0 to 1 on the calling thread, and may raise to cancel.
    Raises InputError: an OptionsError if other options could help, an AmbiguousError if two readings remain.
    """
    options = checked(options)
    name = name or source_name(source)
    done = 0.0

    def report(share: float) -> None:
        nonlocal done
        done = max(done, min(share, 1.0))
        if progress:
            progress(done)

    with _opened(source, name) as (file, size, kind):
        if options.sheet is not None and kind != "workbook":
            raise InputError(f"{name} is not a workbook, so it has no sheets.")
        if kind == "text":
            table = read_text(Text(file, size, options.encoding), name, options, report)
        else:
            table = (read_workbook if kind == "workbook" else read_array)(file, name, options, report)
    report(1.0)
    return table


def glimpse(source: Path | bytes, options: ReadOptions, count: int) -> Glimpse:
    """Up to `count` lines, in the sheet or the encoding that the options name. Needs no table to be found."""
    name = source_name(source)
    with _opened(source, name) as (file, size, kind):
        if kind == "array":
            return Glimpse(kind)
        if kind == "text":
            try:
                text = Text(file, size, checked(ReadOptions(encoding=options.encoding)).encoding)
                return Glimpse(kind, tuple(first_lines(text, count)[0]))
            except InputError:
                return Glimpse(kind)
        with open_workbook(file, name) as book:
            sheets = sheet_names(book)
            try:
                rows = islice(sheet_rows(load_sheet(book, options.sheet or "".join(sheets[:1]))), count)
            except InputError:
                return Glimpse(kind, sheets=sheets)
            lines = ("\t".join(c if isinstance(c, str) else f"{c:.15g}" for c in row[:50]) for _, row in rows)
            return Glimpse(kind, tuple(lines), sheets)


def source_name(source: Path | bytes) -> str:
    return "Pasted data" if isinstance(source, bytes) else excerpt(source.name or str(source), 255)


@contextmanager
def _opened(source: Path | bytes, name: str) -> Iterator[tuple[BinaryIO, int, Kind]]:
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as stream:
            file = stream if stream.seekable() else io.BytesIO(stream.read(MAX_BYTES + 1))
            size = file.seek(0, io.SEEK_END)
            check_size(size, name)
            file.seek(0)
            start = file.read(16)
            file.seek(0)
            for magic, what in _FOREIGN.items():
                if start.startswith(magic):
                    raise InputError(f"{name} is {what}. Save the table as CSV, .xlsx, .ods or .npy.")
            kind = next((kind for magic, kind in _KINDS.items() if start.startswith(magic)), None)
            yield file, size, kind or "text"
    except OSError as error:
        raise InputError(f"Cannot read {name}: {(error.strerror or str(error)).lower()}.") from None
    except MemoryError:
        raise InputError(f"There is not enough memory to read {name}.") from None
