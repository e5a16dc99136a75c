"""Tells whether two tables hold the same data."""

import hashlib
from dataclasses import fields

import numpy as np

from gausslab.errors import InputError
from gausslab.tables.table import Table


def fingerprint(table: Table) -> str:
    """A short text that changes with any column's name or cell, but not with where the table came from."""
    if not isinstance(table, Table):
        raise InputError("The data must be a table, as read_table gives.")
    digest = hashlib.sha256()
    for column in table.columns:
        for part in fields(column.observations):
            values = getattr(column.observations, part.name)
            if isinstance(values, np.ndarray):
                digest.update(ascii((column.name, part.name)).encode())
                digest.update(np.ascontiguousarray(values, np.float64).data)
    for labels in table.labels:
        digest.update(ascii((labels.name, labels.levels)).encode())
        digest.update(np.ascontiguousarray(labels.codes, np.int32).data)
    return digest.hexdigest()[:16]
