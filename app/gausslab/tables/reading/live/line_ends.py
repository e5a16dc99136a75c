"""Where the whole rows end, in text that is still being written."""

import re
from typing import BinaryIO

import numpy as np

from gausslab.errors import InputError
from gausslab.tables.reading.problems import MAX_LINE_BYTES
from gausslab.tables.reading.text import MAX_CELL_LINES, is_wide

_OPEN_CELL = re.compile(rb'(?:^|[,;\t|]) *"(?:[^"]|"")*+\Z', re.M)
_LAST_BYTES = 1 << 16


def end_of_rows(file: BinaryIO, start: int, size: int, head: bytes, encoding: str | None) -> int:
    """Where the last whole row ends. A row begins at `start`, and the file with `head`."""
    width = len("\n\n".encode(encoding)) - len("\n".encode(encoding)) if encoding else 1 + is_wide(head)
    first = _letters(head, width)
    # A carriage return at the very end may be half of a pair, unless the file's lines end so.
    mark = b"\r" if b"\n" not in first and b"\r" in first[:-1] else b"\n"
    for reach in (_LAST_BYTES, MAX_LINE_BYTES):
        low = max(start, (size - reach) // width * width)
        file.seek(low)
        letters = _letters(file.read(size - low), width)
        if (end := letters.rfind(mark) + 1) or low == start:
            return low + _before_open_cell(letters[:end]) * width
    raise InputError(f"A line is longer than the limit of {MAX_LINE_BYTES / 1e6:g} MB.")


def _letters(raw: bytes, width: int) -> bytes:
    """A byte for each unit of the encoding, in either byte order. ASCII stays itself."""
    if width == 1:
        return raw
    units = np.frombuffer(raw, np.uint8, len(raw) // width * width).reshape(-1, width)
    return np.where(np.count_nonzero(units, axis=1) > 1, np.uint8(ord("?")), units.max(axis=1)).tobytes()


def _before_open_cell(lines: bytes) -> int:
    """A quoted cell may go on in the next line."""
    if lines.count(b'"') % 2 and (cell := _OPEN_CELL.search(lines)):
        start = lines.rfind(b"\n", 0, cell.start()) + 1
        if lines.count(b'"', start) % 2 and lines.count(b"\n", start) < MAX_CELL_LINES:
            return start
    return len(lines)
