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

    def at_each_sd(length: float) -> Interval:
        with np.errstate(all="ignore"):
            return np.divide(length, intervals.sd[1]).item(), np.divide(length, intervals.sd[0]).item()

    def side(limit: float, sign: int) -> Ranged:
        room, first, last = (sign * (limit - mean) / 3 for mean in (fit.mean, *intervals.mean))
        return recovered(room / fit.sd, (first / fit.sd, last / fit.sd), at_each_sd(room))

    sixth = high / 6 - low / 6
    pp = Ranged(sixth / fit.sd, at_each_sd(sixth)) if math.isfinite(sixth) else Ranged()
    sides = [side(limit, sign) for limit, sign in ((low, -1), (high, 1)) if math.isfinite(limit)]
    value, least, most = np.min([(each.value, *each.interval) for each in sides], axis=0).tolist()
    return Capability(pp, Ranged(value, (least, most)))
