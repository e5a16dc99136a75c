"""What is known of each observation of one variable: the value that passes from tables to the mathematics."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gausslab.core.arrays import Array, Integers

Rows = slice | Integers | NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Observations:
    """Observation i lies from `low[i]` to `high[i]`, which are equal if it is exact; an open end is ±inf.

    It stands for `count[i]` equal ones, and has the stated standard `uncertainty[i]`. A missing one has NaN
    as its low end. A plain column has only `low`, so it costs nothing beyond its values.
    """

    low: Array
    high: Array | None = None
    count: Array | None = None
    uncertainty: Array | None = None

    def __len__(self) -> int:
        return len(self.low)

    def __getitem__(self, rows: Rows) -> "Observations":
        others = (self.high, self.count, self.uncertainty)
        return Observations(self.low[rows], *(None if part is None else part[rows] for part in others))

    @property
    def missing(self) -> NDArray[np.bool_]:
        return np.isnan(self.low)

    @cached_property
    def values(self) -> Array:
        """The exact values, with NaN for the others."""
        return self.low if self.high is None else np.where(self.low == self.high, self.low, np.nan)
