"""The data sets that come with GaussLab."""

import tomllib
from dataclasses import dataclass
from functools import cache

from gausslab.assets import resource
from gausslab.errors import InputError
from gausslab.tables.table import Table


@dataclass(frozen=True)
class Example:
    id: str
    title: str
    column: str  # the one to fit first
    credit: str
    licence: str


@cache
def examples() -> tuple[Example, ...]:
    listed = tomllib.loads(resource("examples", "examples.toml").read_text(encoding="utf-8"))
    return tuple(Example(id=stem, **fields) for stem, fields in listed.items())


def read_example(id: str) -> Table:
    """The table, named by the example's title."""
    from gausslab.tables.reading.reader import read_table

    for example in examples():
        if example.id == id:
            return read_table(resource("examples", f"{id}.csv"), name=example.title)
    raise InputError(f'There is no example "{id}". Choose from {", ".join(e.id for e in examples())}.')
