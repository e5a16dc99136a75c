"""The confidence region of a censored fit: where twice the drop in ln p from its maximum is within a cut.

It is convex in the coordinates (α, β) of `reduced`, so each ray from the maximum crosses its edge once.
The profile-likelihood interval of any quantity is the range of that quantity on the edge.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.bounds.reduced import Reduced
from gausslab.core.brackets import crossing

_FARTHEST = 25.0  # ln(σ/σ_ML) at which a ray is taken never to meet the edge
OPEN = math.exp(_FARTHEST - 1)  # σ/σ_ML beyond this lies on such a ray


@dataclass(frozen=True, eq=False)
class Region:
    reduced: Reduced
    mean: float  # the maximum, from the origin of `reduced`
    sd: float
    covariance: Array  # (2, 2), of (α, β): the inverse of the observed information
    cut: float

    def edge(self, angle: Array) -> tuple[Array, Array]:
        """(μ − μ_ML)/σ_ML and σ/σ_ML on the rays at these angles, which are even for a parabolic ln p."""
        across, up = np.tensordot(np.linalg.cholesky(self.covariance), [np.cos(angle), np.sin(angle)], 1)
        fall, radius = np.maximum(-up, 1e-100), math.sqrt(self.cut)
        top = self.reduced.log_likelihood(self.mean, self.sd)

        def at(distance: Array) -> tuple[Array, Array]:
            along = -np.expm1(-fall * distance) / fall  # slows down, so that β never reaches 0
            beta = np.where(up < 0, np.exp(-fall * distance), 1 + up * along)
            return across * along / beta, 1 / beta

        def excess(distance: Array) -> Array:
            shift, ratio = at(distance)
            drop = top - self.reduced.log_likelihood(self.mean + self.sd * shift, self.sd * ratio)
            return np.asarray(np.sqrt(2 * np.maximum(drop, 0)) / radius - 1)

        guess = np.full(angle.shape, radius)
        if self.covariance.trace() < 1e-9:  # ln p is so large that its rounding exceeds the parabola's error
            return at(guess)
        noise = 1e-15 * abs(float(top))

        def missed(distance: Array) -> Array:
            value = excess(distance)
            return np.where(np.abs(value) < noise / self.cut, 0, value)

        return at(crossing(missed, np.zeros_like(guess), 1.2 * guess, _FARTHEST / fall))

    def extremes(self, quantity: Callable[[Array, Array], Array]) -> tuple[float, float]:
        """The least and the greatest of a function of the two results of `edge`, by zooming in on each."""
        best, reach, sign = np.zeros((2, 1)), math.pi, np.array([[1.0], [-1.0]])
        for _ in range(4):
            angle = best + reach * np.linspace(-1, 1, 33)
            values = sign * quantity(*self.edge(angle))
            best, reach = np.take_along_axis(angle, values.argmin(axis=1)[:, None], axis=1), reach / 16
        least, greatest = values.min(axis=1).tolist()
        return least, -greatest
