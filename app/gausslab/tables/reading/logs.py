"""Serial logs whose values carry their own labels: "T:23.4C H:45%", "temp=23.4", or one label a line."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from gausslab.tables.reading.splitting import STAMP, Record
from gausslab.tables.reading.words import UNIT

_LABEL = r"[^\W\d][\w./-]{0,40}(?: \w[\w./-]{0,40}){0,3}?(?: ?[(\[][^)\]]{1,12}[)\]])?"
_NUMBER = r"[<>]?[-+−]?(?:\d+(?:\.\d*|,\d+(?![\d.]*[:=]))?|\.\d+)(?:[eE][-+]?\d+)?(?![\d:/-]|\.\d)"
_UNIT = rf"(?:[*º]C|[*º]F|% ?[rR]H|lux|lx|{UNIT})(?!\w|\s*[:=])"
# Its groups are a label, then a number with a known or an attached unit, or else a text.
_PAIR = re.compile(
    rf"(?<![\w.])({_LABEL})(?:\s*[:=]\s*| is )(?:({_NUMBER})(?: ?({_UNIT})|([^\W\d]{{1,6}})(?![\w:=]))?"
    r"|([^\s,;|=]++)(?<!:)(?!\s*[:=]))"
)
_BARE = re.compile(rf"({_LABEL})[ \t,;]+({_NUMBER})(?: ?({_UNIT}))?()()")
_QUANTITY = re.compile(rf"(?<![\w.:/-])({_NUMBER})(?: ?({_UNIT}))?")
_STAMP = re.compile(rf"\s*({STAMP})\s*(?:->|[-:,;>|](?=\s|[^\W\d]))?\s*")
_TIME, _LEAD = "Time stamp", ""


def log_pattern(lines: Sequence[str]) -> re.Pattern[str] | None:
    """What finds the labelled values, if recurring labels explain most of the lines and their digits."""
    texts = [_without_stamp(line)[1] for line in lines if len(line) < 2000 and any(map(str.isdigit, line))]
    marked = [text for text in texts if ":" in text or "=" in text or " is " in text]
    if len(marked) * 2 > len(texts):
        pairs = [[pair for pair in _PAIR.findall(text) if pair[1]] for text in marked]
        counts = Counter(label for own in pairs for label in {pair[0] for pair in own})
        explained = sum(_digits(pair[0] + pair[1]) for own in pairs for pair in own if counts[pair[0]] > 1)
        return _PAIR if explained and explained * 2 >= sum(map(_digits, texts)) else None
    if not 6 <= len(texts) == sum(bool(line.strip()) for line in lines):
        return None
    labels = [match[1] for text in texts if (match := _BARE.fullmatch(text))]
    period = len(set(labels))
    in_turn = len(labels) == len(texts) >= 3 * period > 3 and labels[period:] == labels[:-period]
    return _BARE if in_turn else None


class Log:
    """Gathers lines into rows. A row ends where one of its labels comes again, and has its first line."""

    def __init__(self, pattern: re.Pattern[str]) -> None:
        self.names: list[str] = []
        self.units: list[str] = []
        self.records: list[Record] = []  # those not yet taken
        self.lines = 0
        self._pattern, self._counts = pattern, Counter[str]()
        self._cells: list[str] = []  # of the latest row

    def add(self, lines: Iterable[str]) -> bool:
        """False if a label has become a column, so that the earlier lines have to be read again."""
        parsed = [_values_in(line, self._pattern) for line in lines]
        self._counts.update(label for values in parsed for label, _, _ in values or ())
        names = [label for label, count in self._counts.items() if count > 1]
        if not self.lines:
            self.names, self.units = names, [""] * len(names)
        elif names != self.names:
            return False
        places, units = {name: place for place, name in enumerate(names)}, self.units
        for values in parsed:
            self.lines += 1
            known = [(places[label], text, unit) for label, text, unit in values or () if label in places]
            own = [place for place, _, _ in known if names[place] not in (_TIME, _LEAD)]
            if not own:
                self.records.append((self.lines, () if values is None else ("text",)))
                continue
            if not self._cells or any(self._cells[place] for place in own):
                self._cells = [""] * len(names)
                self.records.append((self.lines, self._cells))
            for place, text, unit in known:
                units[place] = units[place] or unit
                written = text if unit in ("", units[place]) else f"{text} {unit}"
                self._cells[place] = self._cells[place] or written
        return True

    def take_finished(self) -> list[Record]:
        """The records that no later line can change."""
        end = len(self.records)
        if not all(self._cells):
            end = next(at for at in reversed(range(end)) if self.records[at][1] is self._cells)
        finished, self.records = self.records[:end], self.records[end:]
        return finished


def _values_in(line: str, pattern: re.Pattern[str]) -> list[tuple[str, str, str]] | None:
    """Each label with its value and unit; `None` for an empty line."""
    stamp, text = _without_stamp(line)
    if not text:
        return None
    matches = list(pattern.finditer(text))
    lead = text[: matches[0].start()].strip(" \t,;:|>-[]") if matches else ""
    values = [(label, value, "") for label, value in ((_TIME, stamp), (_LEAD, lead)) if value]
    seen: Counter[str] = Counter()
    for match, end in zip(matches, [*(later.start() for later in matches[1:]), len(text)], strict=False):
        seen[match[1]] += 1  # as in "Temperature: 23 C  Temperature: 73 F"
        label = match[1] if seen[match[1]] == 1 else f"{match[1]} ({seen[match[1]]})"
        values.append((label, match[2] or match[5], match[3] or match[4] or ""))
        for further in _QUANTITY.finditer(text, match.end(), end):  # as in "Temperature: 23 C 73 F"
            values.append((f"{label} ({further[2] or len(values)})", further[1], further[2] or ""))
    return values


def _without_stamp(line: str) -> tuple[str, str]:
    match = _STAMP.match(line)
    return (match[1].strip("[]"), line[match.end() :].strip()) if match else ("", line.strip())


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))
