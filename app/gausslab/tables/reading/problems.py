"""The reader's limits, and the error that asks the user a question."""

import re

from gausslab.errors import InputError
from gausslab.tables.table import ReadOptions

MAX_BYTES = 2_000_000_000  # of text, of an array, or of a workbook once unzipped
MAX_LINE_BYTES = 4_000_000
MAX_COLUMNS = 2_048
MAX_CELLS = 1_000_000_000
MAX_SHEET_CELLS = 50_000_000  # in the rectangle that a sheet uses
MAX_LEVELS = 50_000  # a column with more different texts than this is not kept


class AmbiguousError(InputError):
    """Only the user can say how to read the file. Each reading is a label and the options that select it."""

    def __init__(self, message: str, readings: tuple[tuple[str, ReadOptions], ...] = ()) -> None:
        super().__init__(message)
        self.readings = readings

    @property
    def question(self) -> str:
        """The message without the command line's flags."""
        return re.sub(r" \(--[a-z -]+\)", "", str(self))


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name} holds {size / 1e9:.1f} GB of data; the limit is {MAX_BYTES / 1e9:g} GB.")


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"The table has {width:,} columns; the limit is {MAX_COLUMNS:,}. "
            "If each row is a variable, say so (--transpose)."
        )


def excerpt(text: str, length: int = 40) -> str:
    """A user's text, made short and printable enough for a one-line message."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[: length + 1]).strip()
    return shown if len(text) <= length else shown[: length - 1] + "…"
