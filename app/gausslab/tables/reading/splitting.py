"""Lines of text to rows of cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gausslab.tables.reading.numerals import Cell, parse_number
from gausslab.tables.reading.text import MAX_CELL_LINES
from gausslab.tables.table import ONE_COLUMN

Record = tuple[int, Sequence[Cell]]  # a line number and the cells of the row that starts there

_DATE = r"\d{1,4}[-/.](?:\d\d?|[A-Z][a-z]{2})[-/.]\d{1,4}"
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M|Z| UTC|[-+]\d\d:?\d\d| [-+][01]\d[03]0\b)?"
STAMP = rf"\[?(?>{_DATE}[ T_]+{_TIME}|{_DATE}|{_TIME})\]?"
_JOINED_STAMP = re.compile(rf"^(?!{_DATE} +\d++(?![:.]))({STAMP})(?: *->|:| -(?= ))? +(?=[-+]?\.?\d)", re.M)
_TOKEN = re.compile(r'"[^"]*"(?![^ \t])|[^ \t]+')
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")
_NAME_AND_UNIT = re.compile(r"[^ \t]+(?: [(\[][^)\]]*[)\]])?")


@dataclass(frozen=True)
class Dialect:
    separator: str
    width: int = 0  # of a table set out with spaces
    spans: tuple[tuple[int, int], ...] = ()  # the characters that each column covers, if they line up
    stamped: bool = False  # only a space parts the time stamp from the first value

    @property
    def delimiter(self) -> str:
        """The separator as a character; for one column, a character that text does not hold."""
        return "\x1f" if self.separator == ONE_COLUMN else self.separator

    def prepared(self, text: str) -> str:
        """The lines with a separator after each joined time stamp, as `split` needs them."""
        return _JOINED_STAMP.sub(lambda match: match[1] + self.delimiter, text) if self.stamped else text

    def split(self, lines: Sequence[str], first_line: int) -> Iterator[Record]:
        index = 0
        while index < len(lines):
            line, used = lines[index], 1
            if self.separator == " ":
                cells = self._split_spaced(line)
            elif '"' in line and not (self.separator == ONE_COLUMN and '",' in line):
                cells, used = self._split_quoted(lines[index : index + MAX_CELL_LINES])
            else:
                cells = line.split(self.delimiter)
            yield first_line + index, cells
            index += used

    def _split_quoted(self, lines: Sequence[str]) -> tuple[list[str], int]:
        """A quoted cell may span lines, but a stray quote must not swallow the rows after it."""
        mark = self.delimiter
        reader = csv.reader((line + "\n" for line in lines), delimiter=mark, skipinitialspace=True)
        try:
            cells = next(reader)
        except csv.Error:  # a cell beyond the module's size limit
            return lines[0].split(mark), 1
        used = reader.line_num
        if any("\n" in cell for cell in cells):
            closed = used > 1 and '"' in lines[used - 1] and lines[used - 1].count('"') % 2 == 1
            following = [line.split(mark) for line in lines[1:used]]
            if not closed or all(_is_row(row, lines[0].count(mark) + 1) for row in following):
                return [cell.strip(' "') for cell in lines[0].split(mark)], 1
        return cells, used

    def _split_spaced(self, line: str) -> list[str]:
        tokens = _TOKEN.findall(line)
        if self.width and tokens and len(tokens) != self.width:
            tokens = self._regroup(line) or tokens
        return [token.strip('"') for token in tokens] if '"' in line else tokens

    def _regroup(self, line: str) -> list[str] | None:
        """The cells of a line with spaces inside a cell, or with a cell left blank."""
        if line.lstrip().startswith(("#", "%", "//")):
            marker, _, rest = line.strip().partition(" ")
            names = self._split_spaced(rest) if not marker.strip("#%/") else []
            return [f"{marker} {names[0]}", *names[1:]] if names else None
        for cells in (_WIDE_GAP.split(line.strip()), _NAME_AND_UNIT.findall(line)):
            if len(cells) == self.width and not any(map(_holds_several_numbers, cells)):
                return cells
        cells = [""] * len(self.spans)
        for token in _TOKEN.finditer(line):
            under = [
                i for i, (low, high) in enumerate(self.spans) if low < token.end() and token.start() < high
            ]
            if len(under) != 1:
                return None
            cells[under[0]] = f"{cells[under[0]]} {token[0]}".lstrip()
        return None if any(map(_holds_several_numbers, cells)) else cells


def has_joined_stamps(lines: Sequence[str]) -> bool:
    return sum(bool(_JOINED_STAMP.match(line)) for line in lines) * 2 > sum(map(bool, lines))


def aligned_spans(lines: Sequence[str]) -> tuple[tuple[int, int], ...]:
    """The stretches between the positions that are blank in every line; none if the lines don't line up."""
    inked = 0
    for line in lines:
        inked |= int("0" + re.sub(r"[^ ]", "1", line).replace(" ", "0")[::-1], 2)
    spans = tuple(match.span() for match in re.finditer("1+", f"{inked:b}"[::-1]))
    crowded = any(_holds_several_numbers(line[low:high]) for line in lines for low, high in spans)
    padded = any("  " in line for line in lines) and not any("\t" in line for line in lines)
    return spans if padded and len(spans) > 1 and not crowded else ()


def _holds_several_numbers(cell: str) -> bool:
    tokens = cell.split()
    return len(tokens) > 1 and all(map(parse_number, tokens))


def _is_row(cells: list[str], width: int) -> bool:
    return len(cells) == width and any(parse_number(cell.strip()) for cell in cells)
