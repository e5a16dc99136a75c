"""The root of a nearly linear function. Importing `scipy.optimize` takes longer than most whole fits."""

from collections.abc import Callable


def secant(function: Callable[[float], float], before: float, x: float) -> float:
    """From two guesses, to where the function is within 1e-10 of zero or as near as its rounding allows."""
    missed_before = function(before)
    for _ in range(30):
        missed = function(x)
        if abs(missed) < 1e-10 or missed == missed_before:
            break
        before, missed_before, x = x, missed, x - missed * (x - before) / (missed - missed_before)
    return x
