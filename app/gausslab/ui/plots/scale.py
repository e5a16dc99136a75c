"""Maps an axis's values to pixels, and chooses its ticks.

Plots are drawn in pixels, since Qt's own transforms lose precision at ranges like 1e-160 or 1e15 ± 1.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from gausslab.core.arrays import Array
from gausslab.digits import number
from gausslab.pages.drawing import Axis, Span

_FAR = 50_000.0  # pixels; anything beyond is drawn here
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def extent(axis: Axis) -> Span:
    """The axis's span in its own measure: logarithms on a log axis."""
    return (math.log10(axis.span[0]), math.log10(axis.span[1])) if axis.log else axis.span


@dataclass(frozen=True)
class Scale:
    axis: Axis
    ends: Span  # in the axis's own measure, at pixel 0 and at pixel `length`
    length: float

    @property
    def width(self) -> float:
        return self.ends[1] - self.ends[0]

    def pixels(self, values: ArrayLike) -> Array:
        measured = np.asarray(values, np.float64)
        with np.errstate(all="ignore"):
            if self.axis.log:
                measured = np.log10(np.maximum(measured, 0))
            pixels = (measured - self.ends[0]) / self.width * self.length
        return np.asarray(
            np.nan_to_num(pixels, nan=np.nan, posinf=self.length + 20, neginf=-20).clip(-_FAR, _FAR)
        )

    def value(self, pixel: float) -> float:
        measured = self.ends[0] + self.width * (pixel / self.length)
        return float(10 ** min(max(measured, -300), 300)) if self.axis.log else measured

    def text(self, value: float) -> str:
        """A value with a few more digits than the eye can read off this scale."""
        if self.axis.names and value == round(value) and 0 <= value < len(self.axis.names):
            return self.axis.names[round(value)]
        if self.axis.whole:
            return f"{value:,.0f}"
        return number(value, 4, math.nan if self.axis.log else abs(self.width))

    def zoomed(self, pixel: float, factor: float) -> "Scale":
        about = self.ends[0] + self.width * (pixel / self.length)
        width, size = abs(self.width) * factor, max(abs(about), float(self.axis.log), 1e-290)
        if not size * 1e-12 < width < (250 if self.axis.log else 1e300):
            return self
        return replace(
            self, ends=(about + (self.ends[0] - about) * factor, about + (self.ends[1] - about) * factor)
        )

    def panned(self, pixels: float) -> "Scale":
        shift = -self.width * (pixels / self.length)
        return replace(self, ends=(self.ends[0] + shift, self.ends[1] + shift))

    def ticks(self, gap: float) -> list[tuple[float, str]]:
        """Pixel positions and texts, at least about `gap` pixels apart."""
        room = max(self.length / gap, 1.5)
        low, high = sorted((self.value(0), self.value(self.length)))
        if self.axis.names is not None:
            found = [(float(index), name) for index, name in enumerate(self.axis.names)]
            found = found[:: max(math.ceil(len(found) / room / 2), 1)]
        elif self.axis.log and abs(self.width) > 0.9:
            found = _decades(low, high, room)
        else:
            found = _evenly(low, high, room, self.axis.whole)
        return [
            (float(self.pixels(value)), text)
            for value, text in found
            if max(low, self.axis.lowest) <= value <= high
        ]


def _evenly(low: float, high: float, room: float, whole: bool) -> list[tuple[float, str]]:
    least = max((high - low) / room, float(whole))
    if not 1e-305 < least < math.inf:
        return []
    unit = 10.0 ** math.floor(math.log10(least))
    step = unit * next(factor for factor in (1, 2, 5, 10) if factor * unit * 1.15 >= least)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, _text(value, step, max(-low, high))) for value in values]


def _decades(low: float, high: float, room: float) -> list[tuple[float, str]]:
    decades = math.log10(high) - math.log10(low)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = (1, 2, 5) if room > 2.6 * decades else (1, 3) if room > 1.6 * decades else (1,)
    every = math.ceil(decades / room / 1.25)
    if len(steps) == 1 and (powers[0] < -4 or powers[-1] > 5):
        return [(10.0**power, "10" + str(power).translate(_RAISED)) for power in powers if power % every == 0]
    values = [step * 10.0**power for power in powers for step in steps if power % every == 0]
    return [(value, _text(value, value, high)) for value in values]


def _text(value: float, step: float, largest: float) -> str:
    if abs(value) >= 1000 and largest < 1e7 and step >= 1:
        return f"{value:,.0f}".replace("-", "−")
    return number(float(f"{value:.15g}"), 2, step)
