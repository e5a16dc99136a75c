"""A free list of numbers, on one line or wrapped over several, which is one sample."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from gausslab.core.arrays import Array
from gausslab.tables.reading.words import any_statement, gap_reason

_NAMED = re.compile(r"\s*([^\W\d][^:=,;\t]{0,60}?)\s*(?:[:=]|<-)\s*(?:c?\()?")
_INDEXED = re.compile(r"^\s*\[\d+\] ")  # as R prints a vector
_WRAPPED_LINES = 60  # more lines of one length are a table whose last line was cut short


def list_cells(lines: Sequence[str]) -> tuple[str, list[list[str]]]:
    """The list's name if it has one, and the cells of each line. Lines of text above it have none."""
    name, texts = "", list[str]()
    for line in lines:
        if not any(texts) and (named := _NAMED.match(line)):
            name, line = named[1], line[named.end() :]
        texts.append(_INDEXED.sub("", line).strip().strip("[]{})").strip().removesuffix("."))
    numeric = [text for text in texts if text and not text[0].isalpha()]
    spaced = any(re.search(r"[^\s,;]\s*[\s;|]\s*\S|,\s", text) for text in numeric)
    mark = re.compile(r"\s*(?:[;|]|,(?:\s|$))\s*|\s+" if spaced else ",")
    rows = [mark.split(text.rstrip(",;")) if text else [] for text in texts]
    for index, cells in enumerate(rows):
        if cells and all(map(_is_value, cells[:3])):
            break
        if cells:
            name, rows[index] = texts[index].rstrip(":"), []
    return name, rows


def is_list(lines: Sequence[str], complete: bool) -> bool:
    """One line of numbers, or lines of uneven length whose places do not differ as columns would."""
    _, every = list_cells(lines[:_WRAPPED_LINES])
    rows = [cells for cells in every if cells]
    lengths = [len(cells) for cells in rows]
    ends = [line.rstrip()[-1:] == "," for line, cells in zip(lines, every, strict=False) if cells]
    continued = all(ends[:-1]) and not any(ends[-1:])  # every line but the last ends in a comma
    if not rows or max(lengths) < 3 or (len(rows) > 1 and len(set(lengths)) == 1 and not continued):
        return False
    top = every.index(rows[0])
    above = [line for line in lines[:top] if line.strip()]
    if len(above) > 2 or any(_could_head(line, lengths[0]) for line in above[-1:]):
        return False
    if not all(_is_value(cell) for cells in rows for cell in cells[:100]):
        return False
    complete = complete and len(lines) <= _WRAPPED_LINES
    if len(rows) == 1:
        return complete
    wrapped = complete and len(set(lengths[:-1])) == 1 and lengths[-1] < lengths[0] > 3
    falling = lengths == sorted(lengths, reverse=True)  # as columns of unequal length are
    ragged = Counter(lengths).most_common(1)[0][1] * 3 <= 2 * len(rows) and (len(rows) == 2 or not falling)
    return (wrapped or ragged or continued) and _are_one_sample(rows)


def _is_value(cell: str) -> bool:
    return bool(cell and (any_statement(cell) or gap_reason(cell)))


def _could_head(line: str, width: int) -> bool:
    """Names are split by a mark, or are about as many as the numbers."""
    return len(re.split(r"[,;\t|]", line.strip())) >= max(width - 1, 2) or 0 <= len(line.split()) - width < 2


def _are_one_sample(rows: list[list[str]]) -> bool:
    values = np.full((len(rows), min(max(map(len, rows)), 100)), np.nan)
    for row, cells in zip(values, rows, strict=True):
        row[: len(cells)] = [s.first[0] if (s := any_statement(cell)) else np.nan for cell in cells[:100]]
    return all(
        share_between(part) < 0.8 for part in (values.T, values[:, :0] if _is_sorted(values) else values)
    )


def _is_sorted(values: Array) -> bool:
    flat = values[~np.isnan(values)]
    return bool((flat[1:] >= flat[:-1]).all())


def share_between(groups: Array) -> float:
    """The share of the variance that lies between the rows, beyond what chance gives. NaN is missing."""
    present = ~np.isnan(groups)
    groups, present = groups[present.any(axis=1)], present[present.any(axis=1)]
    freedom = present.sum() - len(groups)
    if freedom < 1 or not np.nanmax(np.abs(groups)):
        return 0.0
    groups = groups / np.nanmax(np.abs(groups))
    within = np.nansum((groups - np.nanmean(groups, axis=1, keepdims=True)) ** 2) / freedom
    total = np.nanvar(groups, ddof=1)
    return float(1 - within / total) if total else 0.0
