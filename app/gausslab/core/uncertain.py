"""Values with stated uncertainties: xᵢ ~ N(μ, uᵢ² + τ²), where τ² ≥ 0 is spread that they do not explain."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from gausslab.core.arrays import Array
from gausslab.core.brackets import crossing
from gausslab.core.intervals import Interval, t_factor
from gausslab.core.observations import Observations
from gausslab.core.progress import Progress, unwatched
from gausslab.core.theory import normal_distribution, normal_quantile


@dataclass(frozen=True)
class Combined:
    """NaN marks what does not exist, and `note` says why."""

    n: int  # exact values with an uncertainty
    weighted_mean: float = math.nan  # with weights 1/u², and its error if τ² = 0
    weighted_standard_error: float = math.nan
    chi_square: float = math.nan  # Σ(x − weighted mean)²/u², with N − 1 degrees of freedom
    chi_square_p: float = math.nan
    excess_variance_ml: float = math.nan  # τ², which ML underestimates as it does σ²
    excess_variance_reml: float = math.nan  # with the correction that N − 1 makes to σ²
    mean: float = math.nan  # with weights 1/(u² + τ²), at the REML value
    standard_error: float = math.nan
    mean_interval: Interval = (math.nan, math.nan)
    note: str = ""


def combine(observations: Observations, level: float = 0.95, progress: Progress = unwatched) -> Combined:
    """From checked observations. Bounds, and values without an uncertainty, are left out and noted.

    The interval is Student's with N − 1 degrees of freedom, as τ² is estimated. Its standard error is
    Hartung and Knapp's, but never below 1/√Σw. That alone covers only 80% when one value is far more
    precise than the rest, so it is widened to hold the interval that integrates over τ².
    """
    stated = (
        np.full(len(observations), np.nan) if observations.uncertainty is None else observations.uncertainty
    )
    usable = observations.present & ~observations.bounded & ~np.isnan(stated)
    n, left_out = observations.counted(usable), observations.counted(observations.present & ~usable)
    x, u, count = observations.low[usable], stated[usable], observations.weights[usable]
    if n == 0:
        return Combined(n, note="No exact value has an uncertainty.")
    origin = float(x[u.argmin()])
    unit = max(float(np.abs(x - origin).max()), float(u.min()))
    if u.min() <= 1e-70 * unit:
        return Combined(
            n, note="An uncertainty of 0 gives its value all the weight, so none can be combined."
        )
    note = f"Left out as bounds, or for want of an uncertainty: {left_out:,}." if left_out else ""
    values = _Values((x - origin) / unit, np.square(np.minimum(u, 1e100 * unit) / unit), count)
    weighted_mean, precision, chi_square = values.weighted(0)
    if n == 1:
        ml = reml = math.nan
        mean, error, factor = weighted_mean, precision**-0.5, float(normal_quantile((1 + level) / 2))
        note = f"One value cannot show excess spread, so its interval trusts its uncertainty. {note}".strip()
    else:
        ml = values.excess_variance(False, lambda share: progress(share / 4))
        reml = values.excess_variance(True, lambda share: progress((1 + share) / 4))
        mean, total_weight, misfit = values.weighted(reml)
        error, factor = math.sqrt(max(misfit / (n - 1), 1) / total_weight), t_factor(n, level)
    low, high = mean - factor * error, mean + factor * error
    if n > 1:
        ends = values.integrated_interval(reml, level, lambda share: progress((1 + share) / 2))
        low, high = min(low, ends[0]), max(high, ends[1])
    return Combined(
        n=n,
        weighted_mean=origin + unit * weighted_mean,
        weighted_standard_error=unit / math.sqrt(precision),
        chi_square=chi_square,
        chi_square_p=float(scipy.special.chdtrc(n - 1, chi_square)) if n > 1 else math.nan,
        excess_variance_ml=_in_units(ml, unit),
        excess_variance_reml=_in_units(reml, unit),
        mean=origin + unit * mean,
        standard_error=unit * error,
        mean_interval=(origin + unit * low, origin + unit * high),
        note=note,
    )


def _in_units(variance: float, unit: float) -> float:
    """NaN if it is out of float range."""
    value = variance * unit * unit
    return value if variance == 0 or np.finfo(np.float64).tiny <= value < math.inf else math.nan


@dataclass(frozen=True, eq=False)
class _Values:
    """In units such that |x| ≤ 1."""

    x: Array
    variance: Array  # u²
    count: Array

    def weighted(self, excess: float) -> tuple[float, float, float]:
        """With w = 1/(u² + τ²): the mean μ = Σwx/Σw, Σw, and Σw(x−μ)²."""
        weight = self.count / (self.variance + excess)
        total = float(weight.sum())
        mean = float(weight @ self.x) / total
        return mean, total, float(weight @ np.square(self.x - mean))

    def log_likelihood(self, excess: float, restricted: bool) -> float:
        """−½[Σ ln(u² + τ²) + Σw(x−μ)²], up to a constant. REML integrates μ out, which adds −½ ln Σw."""
        _, total, misfit = self.weighted(excess)
        lost = math.log(total) if restricted else 0
        return -(float(self.count @ np.log(self.variance + excess)) + misfit + lost) / 2

    def fall(self, excess: float, restricted: bool) -> float:
        """−2 ∂ln p/∂τ² over Σw, which is 1 − Σw²(x−μ)²/Σw. REML takes off Σw²/(Σw)² more."""
        weight = 1 / (self.variance + excess)
        total = self.count @ weight
        share = self.count * weight / total
        lost = share @ weight / total if restricted else 0
        return float(1 - share @ (weight * np.square(self.x - share @ self.x)) - lost)

    def excess_variance(self, restricted: bool, progress: Progress) -> float:
        """The best τ². Unequal uncertainties can give ln p several peaks, so a grid brackets each of them."""
        least = float(self.variance.min()) / 4
        grid = np.r_[0, np.geomspace(least, 16, max(math.ceil(1.5 * math.log(16 / least)), 2))]
        falls = []
        for index, excess in enumerate(grid):
            progress(0.8 * index / len(grid))
            falls.append(self.fall(excess, restricted))
        rising = np.array(falls) < 0
        before = np.flatnonzero(rising[:-1] & ~rising[1:])
        peaks = crossing(
            lambda points: np.array([self.fall(point, restricted) for point in points]),
            grid[before],
            grid[before + 1],
            grid[before + 1],
        ).tolist()
        candidates: list[float] = peaks if rising[0] else [0.0, *peaks]
        return max(candidates, key=lambda excess: self.log_likelihood(excess, restricted))

    def integrated_interval(self, reml: float, level: float, progress: Progress) -> Interval:
        """The central interval of μ under priors flat in μ and in s = ln(τ² + ū²), with ū the geometric mean.

        The posterior is a mixture of Gaussians over s, whose nodes crowd about the REML value.
        """
        typical = math.exp(np.average(np.log(self.variance), weights=self.count))
        peak, width = math.log1p(reml / typical), math.sqrt(2 / self.count.sum())
        edges = np.linspace(math.asinh(-peak / width), math.asinh(30 / width), 49)
        nodes = (edges[1:] + edges[:-1]) / 2
        parts: list[tuple[float, float, float]] = []
        for excess in typical * np.expm1(peak + width * np.sinh(nodes)):
            progress(len(parts) / len(nodes))
            parts.append((*self.weighted(excess)[:2], self.log_likelihood(excess, restricted=True)))
        means, precisions, heights = np.array(parts).T
        weight = np.exp(heights - heights.max()) * np.cosh(nodes)
        centre, side = float(means[weight.argmax()]), np.array([-1.0, 1.0])

        def surplus(reach: Array) -> Array:
            z = (reach[:, None] - side[:, None] * (means - centre)) * np.sqrt(precisions)
            return np.asarray(normal_distribution(z) @ weight / weight.sum() - (1 + level) / 2)

        guess = np.full(2, precisions[weight.argmax()] ** -0.5)
        below, above = crossing(surplus, np.full(2, -2.0) - 10 * guess, guess, np.full(2, np.inf)).tolist()
        return centre - below, centre + above
