"""How a fit sits between specification limits."""

import math
from dataclasses import dataclass

import numpy as np

from gausslab.core.estimates import Fit
from gausslab.core.intervals import Interval, Intervals, Ranged, recovered


@dataclass(frozen=True)
class Capability:
    pp: Ranged  # the limits' distance in 6s; it takes both limits
    ppk: Ranged  # from the mean to the nearer limit, in 3s


def capability(fit: Fit, intervals: Intervals, low: float, high: float) -> Capability:
    """An absent limit is ±inf. The intervals follow from those of the mean and the sd."""
    if fit.degenerate or not (math.isfinite(low) or math.isfinite(high)):
        return Capability(Ranged(), Ranged())

    def room(mean: float) -> float:
        return min(high - mean, mean - low) / 3

    def at_each_sd(length: float) -> Interval:
        with np.errstate(all="ignore"):
            return np.divide(length, intervals.sd[1]).item(), np.divide(length, intervals.sd[0]).item()

    sixth = high / 6 - low / 6
    pp = Ranged(sixth / fit.sd, at_each_sd(sixth)) if math.isfinite(sixth) else Ranged()
    first, last = intervals.mean
    by_mean = min(room(first), room(last)), room(min(max(low / 2 + high / 2, first), last))
    ppk = recovered(
        room(fit.mean) / fit.sd, (by_mean[0] / fit.sd, by_mean[1] / fit.sd), at_each_sd(room(fit.mean))
    )
    return Capability(pp, ppk)
