"""Roots of many rising functions at once, each kept in a bracket."""

from collections.abc import Callable

import numpy as np

from gausslab.core.arrays import Array


def crossing(function: Callable[[Array], Array], low: Array, high: Array, limit: Array) -> Array:
    """Where `function`, which acts on each element and is negative at `low`, rises through zero.

    `high` is a guess, which doubles until it is past the root. Where the function is still negative at
    `limit`, that is the result. The bracket closes by false position, with Anderson and Björck's weights.
    """
    high = np.minimum(high, limit)
    at_low, at_high = function(low), function(high)
    while (short := (at_high < 0) & (high < limit)).any():
        low, at_low = np.where(short, high, low), np.where(short, at_high, at_low)
        high = np.where(short, np.minimum(2 * high, limit), high)
        at_high = function(high)
    other, at_other, x, at_x = low, at_low, high, np.maximum(at_high, 0)
    for _ in range(200):
        unsettled = (np.abs(at_x) > 1e-11) & (np.abs(x - other) > 1e-12 * np.abs(x))
        if not unsettled.any():
            break
        with np.errstate(invalid="ignore", divide="ignore"):
            share = at_x / (at_x - at_other)
            share = np.where((share > 0) & (share < 1), share, 0.5)
            new = np.where(unsettled, x + share * (other - x), x)
            at_new = np.where(unsettled, function(new), at_x)
            weight = 1 - at_new / at_x
        crossed = (at_new < 0) != (at_x < 0)
        other = np.where(crossed, x, other)
        at_other = np.where(crossed, at_x, at_other * np.where(weight > 0.1, weight, 0.5))
        x, at_x = new, at_new
    return x
