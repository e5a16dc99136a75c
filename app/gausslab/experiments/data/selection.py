"""The rows of a table that a fit uses: complete in the chosen columns, and not excluded."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import add

import numpy as np

from gausslab.core.arrays import Array, Integers
from gausslab.core.estimates import Fit, JointFit, fit_joint, fit_one
from gausslab.core.moments import Moments
from gausslab.engine.streams import CHUNK, Purpose, generator
from gausslab.errors import InputError
from gausslab.scenario.scenario import Scenario
from gausslab.tables.table import Column, Table


@dataclass(frozen=True, eq=False)
class Selection:
    columns: tuple[Column, ...]
    rows: Integers | None  # None for every row, which saves a copy
    missing: int

    @staticmethod
    def of(columns: tuple[Column, ...], among: Integers | None = None) -> "Selection":
        absent = np.zeros(len(columns[0].values if among is None else among), bool)
        for column in columns:
            absent |= np.isnan(column.values if among is None else column.values[among])
        if not absent.any():
            return Selection(columns, among, 0)
        return Selection(
            columns, np.flatnonzero(~absent) if among is None else among[~absent], int(absent.sum())
        )

    @property
    def n(self) -> int:
        return len(self.columns[0].values if self.rows is None else self.rows)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def values(self) -> Array:
        """The first column's."""
        return self.columns[0].values if self.rows is None else self.columns[0].values[self.rows]

    @cached_property
    def moments(self) -> Moments:
        dim = len(self.columns)
        if dim == 1:
            return Moments.of(self.values)
        step = max(CHUNK // dim, 8 * dim)
        parts = (Moments.of(self.take(slice(start, start + step))) for start in range(0, self.n, step))
        return reduce(add, parts, Moments.empty(dim))

    @cached_property
    def fit(self) -> Fit:
        """The first column's."""
        return fit_one(self.moments, self.missing)

    @cached_property
    def joint(self) -> JointFit:
        return fit_joint(self.moments, self.names, self.missing)

    def take(self, positions: slice | Integers) -> Array:
        """Some of the selected rows, with shape (K, D)."""
        rows = positions if self.rows is None else self.rows[positions]
        return np.array([column.values[rows] for column in self.columns]).T

    def table_rows(self, positions: Integers) -> Integers:
        return positions if self.rows is None else self.rows[positions]

    def spaced(self, limit: int) -> Integers:
        """At most `limit` positions, spread evenly, since files are often sorted."""
        return np.linspace(0, self.n - 1, min(self.n, limit)).round().astype(np.int64)


def table_of(scenario: Scenario) -> Table:
    if scenario.data is None:
        raise InputError("Open a file, paste from a spreadsheet, or choose an example.")
    return scenario.data


def first_column(scenario: Scenario) -> Selection:
    return _select(table_of(scenario), scenario.columns[:1], scenario.excluded)


def all_columns(scenario: Scenario) -> Selection:
    return _select(table_of(scenario), scenario.columns, scenario.excluded)


def columns_named(table: Table, names: tuple[str, ...]) -> tuple[Column, ...]:
    by_name = {column.name: column for column in table.columns}
    return tuple(by_name[name] for name in names)


def included(table: Table, excluded: tuple[int, ...]) -> Integers | None:
    return np.delete(np.arange(len(table.lines)), list(excluded)) if excluded else None


@dataclass(frozen=True)
class Arrivals:
    """A selection's rows in the order in which they reach a sequential estimator."""

    selection: Selection
    shuffle_seed: int | None

    @staticmethod
    def of(selection: Selection, scenario: Scenario) -> "Arrivals":
        return Arrivals(selection, scenario.seed if scenario.order == "shuffled" else None)

    def take(self, start: int, count: int) -> Array:
        stretch = slice(start, start + count)
        if self.shuffle_seed is None:
            return self.selection.take(stretch)
        return self.selection.take(_permutation(self.selection.n, self.shuffle_seed)[stretch])


@lru_cache(maxsize=3)
def _select(table: Table, names: tuple[str, ...], excluded: tuple[int, ...]) -> Selection:
    return Selection.of(columns_named(table, names), included(table, excluded))


@lru_cache(maxsize=1)
def _permutation(n: int, seed: int) -> Integers:
    return generator(seed, Purpose.SHUFFLE).permutation(n)
