"""One of the user's columns, thinned for drawing. Every mark leads back to its row."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gausslab.core import normality, theory
from gausslab.core.arrays import Array, Integers
from gausslab.core.estimates import Fit
from gausslab.engine.cache import Share
from gausslab.engine.experiment import Inputs, calculation
from gausslab.errors import InputError
from gausslab.experiments.data.selection import DATA, Selection, first_column
from gausslab.experiments.truth import origin_for

_TAIL, _MIDDLE = 150, 400


@dataclass(frozen=True, eq=False)
class Distribution:
    """Locations are measured from `origin`. A large sample keeps both tails whole and thins the middle."""

    data: Selection
    fit: Fit
    origin: float
    edges: Array
    heights: Array  # a density
    ranks: Integers  # from 0
    values: Array  # at each rank, as in the table
    tie: Integers  # how many equal values come before it
    quantiles: Array  # where the standard normal puts each rank
    band: tuple[Array, Array]  # pointwise, under the corrected fit
    excluded_rows: Integers
    excluded_values: Array

    @property
    def centre(self) -> float:
        return self.fit.mean - self.origin

    @property
    def ordered(self) -> Array:
        return self.values - self.origin

    def fitted_share(self, x: Array) -> Array:
        return theory.normal_distribution((x - self.centre) / self.fit.sd_corrected)

    def row_of(self, index: int) -> int:
        """The table row behind the ordered value with this index."""
        equal = np.flatnonzero(self.data.observations.values == self.values[index])
        return int(self.data.table_rows(equal)[self.tie[index]])


def _sorted(_: Share, data: Selection) -> Array:
    return np.sort(data.observations.values)


def _edges(ordered: Array, low: float, high: float) -> Array:
    """About 2∛N bins, finer if outliers stretch the range. Rounded data get bins of whole rounding steps."""
    n = len(ordered)
    quartiles = float(ordered[3 * n // 4] - ordered[n // 4])
    bins = 2 * n ** (1 / 3)
    if quartiles > 0:
        bins = max(bins, (high - low) / (2 * quartiles) * n ** (1 / 3))
    width = (high - low) / math.ceil(min(bins, 120))
    step = float(np.diff(np.unique(ordered[:: max(n // 5000, 1)])).min(initial=np.inf))
    if width / 10 < step <= high - low and n > 20:
        width, low = max(round(width / step), 1) * step, low - step / 2
    return low + width * np.arange(math.ceil((high - low) / width * (1 - 1e-12)) + 1)


def _distribution(inputs: Inputs) -> Distribution:
    data = first_column(inputs)
    fit, n = data.fit, data.n
    if fit.degenerate:
        raise InputError(fit.note)
    if not 1e-300 < fit.sd_ml < 1e300:
        raise InputError("These values are too extreme to draw. The estimates above are exact.")
    ordered, origin = inputs.cache.get(_sorted, data), origin_for(fit.mean, fit.sd_ml)
    edges = _edges(ordered, float(ordered[0]), float(ordered[-1]))
    below = np.r_[0, np.searchsorted(ordered, edges[1:-1]), n]
    tail = np.unique(np.r_[np.arange(min(_TAIL, n)), np.geomspace(1, n, 100) - 1].astype(np.int64))
    ranks = np.unique(np.r_[tail, data.spaced(_MIDDLE), n - 1 - tail])
    quantiles, low, high = _order_statistics(ranks.tobytes(), n, inputs.level)
    excluded = np.array(inputs.excluded, np.int64)
    centre = fit.mean - origin
    return Distribution(
        data=data,
        fit=fit,
        origin=origin,
        edges=edges - origin,
        heights=np.diff(below) / n / ((edges[-1] - edges[0]) / (len(edges) - 1)),
        ranks=ranks,
        values=ordered[ranks],
        tie=ranks - np.searchsorted(ordered, ordered[ranks]),
        quantiles=quantiles,
        band=(centre + fit.sd_corrected * low, centre + fit.sd_corrected * high),
        excluded_rows=excluded,
        excluded_values=data.columns[0].values[excluded] - origin,
    )


@lru_cache(maxsize=2)
def _order_statistics(ranks: bytes, n: int, level: float) -> tuple[Array, Array, Array]:
    return normality.order_statistics(np.frombuffer(ranks, np.int64), n, level)


DISTRIBUTION = calculation("distribution", (*DATA, "level"), _distribution)
