"""The rows of a table that a fit uses: complete in the chosen columns, and not excluded."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from gausslab.core.arrays import Array, Integers
from gausslab.core.estimates import Fit, JointFit, fit_joint, fit_one
from gausslab.core.moments import Moments
from gausslab.core.observations import Observations
from gausslab.engine.cache import Share
from gausslab.engine.experiment import Inputs
from gausslab.engine.streams import CHUNK, Purpose, generator
from gausslab.errors import InputError
from gausslab.scenario.scenario import Scenario
from gausslab.tables.table import Column, Table

DATA = ("data", "columns", "excluded")  # the settings that a selection reads


@dataclass(frozen=True, eq=False)
class Selection:
    columns: tuple[Column, ...]
    rows: Integers | None  # None for every row, which saves a copy
    missing: int
    moments: Moments

    @staticmethod
    def of(
        columns: tuple[Column, ...], among: Integers | None = None, progress: Share = lambda _: None
    ) -> "Selection":
        absent = np.zeros(len(columns[0].observations), bool)
        for column in columns:
            absent |= column.observations.missing
        absent, rows = absent if among is None else absent[among], among
        missing = int(np.count_nonzero(absent))
        if missing:
            rows = np.flatnonzero(~absent) if among is None else among[~absent]
        n, dim = len(absent) - missing, len(columns)
        moments, step = Moments.empty(dim), max(CHUNK // dim, 8 * dim)
        for start in range(0, n, step):
            progress(start / n)
            moments += Moments.of(_take(columns, rows, slice(start, start + step)))
        return Selection(columns, rows, missing, moments)

    @property
    def n(self) -> int:
        return self.moments.n

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def observations(self) -> Observations:
        """The first column's."""
        whole = self.columns[0].observations
        return whole if self.rows is None else whole[self.rows]

    @cached_property
    def fit(self) -> Fit:
        """The first column's."""
        return fit_one(self.moments, self.missing)

    @cached_property
    def joint(self) -> JointFit:
        return fit_joint(self.moments, self.names, self.missing)

    def take(self, positions: slice | Integers) -> Array:
        """Some of the selected rows, with shape (K, D)."""
        return _take(self.columns, self.rows, positions)

    def table_rows(self, positions: Integers) -> Integers:
        return positions if self.rows is None else self.rows[positions]

    def spaced(self, limit: int) -> Integers:
        """At most `limit` positions, spread evenly, since files are often sorted."""
        return np.linspace(0, self.n - 1, min(self.n, limit)).round().astype(np.int64)


@dataclass(frozen=True)
class Arrivals:
    """A selection's rows in the order in which they reach a sequential estimator."""

    selection: Selection
    shuffle_seed: int | None = None
    order: Integers | None = field(default=None, compare=False)

    @staticmethod
    def of(selection: Selection, inputs: Inputs) -> "Arrivals":
        if inputs.order != "shuffled":
            return Arrivals(selection)
        return Arrivals(selection, inputs.seed, inputs.cache.get(_permutation, selection.n, inputs.seed))

    def take(self, start: int, count: int) -> Array:
        stretch = slice(start, start + count)
        return self.selection.take(stretch if self.order is None else self.order[stretch])


def table_of(scenario: Scenario) -> Table:
    if scenario.data is None:
        raise InputError("Open a file, paste from a spreadsheet, or choose an example.")
    return scenario.data


def first_column(inputs: Inputs) -> Selection:
    return inputs.cache.get(_select_one, table_of(inputs), inputs.columns[0], inputs.excluded)


def all_columns(inputs: Inputs) -> Selection:
    return inputs.cache.get(_select, table_of(inputs), inputs.columns, inputs.excluded)


def columns_named(table: Table, names: tuple[str, ...]) -> tuple[Column, ...]:
    by_name = {column.name: column for column in table.columns}
    return tuple(by_name[name] for name in names)


def included(table: Table, excluded: tuple[int, ...]) -> Integers | None:
    if not excluded:
        return None
    kept = np.ones(len(table.lines), bool)
    kept[list(excluded)] = False
    return np.flatnonzero(kept)


def _take(columns: tuple[Column, ...], rows: Integers | None, positions: slice | Integers) -> Array:
    taken = [column.values[positions if rows is None else rows[positions]] for column in columns]
    return taken[0][:, None] if len(taken) == 1 else np.array(taken).T


def _select(progress: Share, table: Table, names: tuple[str, ...], excluded: tuple[int, ...]) -> Selection:
    return Selection.of(columns_named(table, names), included(table, excluded), progress)


def _select_one(progress: Share, table: Table, name: str, excluded: tuple[int, ...]) -> Selection:
    """A function of its own, so that the cache keeps the first column beside all of them."""
    return _select(progress, table, (name,), excluded)


def _permutation(_: Share, n: int, seed: int) -> Integers:
    return generator(seed, Purpose.SHUFFLE).permutation(n)
