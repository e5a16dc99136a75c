"""Tables as plain values, to compare with what a test expects."""

import math

from gausslab.tables.reading.reader import read_table
from gausslab.tables.table import ReadOptions


def read(source, **options):
    return read_table(source.encode() if isinstance(source, str) else source, ReadOptions(**options))


def numbers(table):
    """Each numeric column by name, with None where a cell gave no number."""
    return {c.name: [None if math.isnan(v) else v for v in c.values.tolist()] for c in table.columns}


def labels(table):
    return {c.name: [c.levels[code] if code >= 0 else None for code in c.codes] for c in table.labels}


def left_out(table):
    return {(omission.column, omission.reason): omission.lines for omission in table.omissions}
