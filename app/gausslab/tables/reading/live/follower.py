"""Turns a growing source into a series of tables, each as reading its whole rows afresh would give."""

import codecs
import io
from dataclasses import dataclass
from typing import BinaryIO

from gausslab.core.progress import Progress, unwatched
from gausslab.errors import InputError
from gausslab.files import Stamp
from gausslab.tables.reading.delimited import Rows, as_encoded, read_any_shape
from gausslab.tables.reading.live.line_ends import end_of_rows
from gausslab.tables.reading.live.sources import Pipe, Source
from gausslab.tables.reading.options import checked
from gausslab.tables.reading.problems import check_size
from gausslab.tables.reading.reader import explaining_failure, kind_of, read_table
from gausslab.tables.reading.text import Text
from gausslab.tables.table import AUTOMATIC, ReadOptions, Table

_WITNESS = 4096  # bytes at either end of what was read, which must still be there
_MOST_AT_ONCE = 1 << 26  # more new bytes than this are not held in memory: the file is read again
_MARKS = (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(frozen=True)
class Update:
    outcome: Table | InputError  # an error says why there is no table yet; later lines may mend it
    edition: int  # while it stays the same, bytes have only been added, so each line is the same line
    stamp: Stamp | None
    unfinished: bool = False  # a line without its end is held back
    ended: bool = False


class Follower:
    """Any thread may call it, but only one at a time. Tables that it has given never change."""

    def __init__(
        self, source: Source, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched
    ) -> None:
        self.source, self._options, self._progress = source, checked(options), progress
        self._seen: tuple[Stamp | None, bool] | None = None
        self._last: Update | None = None
        self._edition = self._position = 0
        self._head = self._tail = b""
        self._rows: Rows | None = None  # if they can take the bytes after `_position`
        self._text = Text(io.BytesIO(), 0, None)  # the latest, which knows the encoding
        self._torn: list[int] = []

    def read_as(self, options: ReadOptions) -> None:
        """If they differ, the next `poll` reads everything again."""
        if (options := checked(options)) != self._options:
            self._options, self._rows, self._last = options, None, None

    def poll(self) -> Update | None:
        """None if the source has not changed since the last call."""
        ended = self.source.ended  # before the stamp, which is then sure to be the last
        before, stamp = self._seen, self.source.stamp()
        if before == (stamp, ended) and self._last:
            return None
        self._seen = stamp, ended
        whole = ended and not (isinstance(self.source, Pipe) and self.source.failure)
        outcome: Table | InputError
        try:
            with explaining_failure(self.source.name), self.source.opened() as file:
                size = stamp[1] if stamp else 0
                if before and before[0] != stamp and not self._has_grown(file, before[0], stamp):
                    self._edition += 1
                    self._position, self._rows, self._last, self._head, self._tail = 0, None, None, b"", b""
                outcome = self._read(file, size, whole)
        except InputError as error:
            outcome = error.with_traceback(None)  # its frames hold everything read so far
        self._last = Update(outcome, self._edition, stamp, bool(stamp and stamp[1] > self._position), ended)
        return self._last

    def _has_grown(self, file: BinaryIO, before: Stamp | None, now: Stamp | None) -> bool:
        """A file that was cut short may have grown past its old size since the last look."""
        if not (before and now and now[0] == before[0] and now[1] > before[1]):
            return False
        head, tail = (
            _bytes(file, 0, len(self._head)),
            _bytes(file, self._position - len(self._tail), self._position),
        )
        return (head, tail) == (self._head, self._tail)

    def _read(self, file: BinaryIO, size: int, whole: bool) -> Table | InputError:
        name, options, start = self.source.name, self._options, self._position
        check_size(size, name)
        if self._rows is None and (kind_of(file, size, name) != "text" or options.sheet is not None):
            self._edition, self._position = self._edition + 1, size
            return read_table(_bytes(file, 0, size), options, name=name, progress=self._progress)
        head = _bytes(file, 0, min(size, _WITNESS))
        end = size if whole else end_of_rows(file, start, size, head, options.encoding)
        if end == start and self._last:
            return self._last.outcome
        self._position, self._head, self._tail = end, head[:end], _bytes(file, max(end - _WITNESS, 0), end)
        rows, self._rows = self._rows, None  # until they have taken all the bytes, since that may fail
        if rows is None or end - start > _MOST_AT_ONCE or not self._add(rows, _bytes(file, start, end)):
            del rows
            self._text = Text(file, end, options.encoding)
            read = read_any_shape(self._text, name, options, self._progress)
            self._torn = self._text.torn_lines()
            if isinstance(read, Table):
                return as_encoded(read, self._text.encoding, self._torn)
            rows = read
        self._rows = rows if rows.settled else None
        return as_encoded(rows.table(last=not rows.settled), self._text.encoding, self._torn)

    def _add(self, rows: Rows, raw: bytes) -> bool:
        mark = next((mark for mark in _MARKS if self._head.startswith(mark)), b"")
        self._text, above = self._text.continued(mark + raw), rows.lines
        added = rows.add(self._text)
        self._torn += [above + line for line in self._text.torn_lines()]
        return added


def _bytes(file: BinaryIO, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)
