"""Approximate intervals from a censored fit. All are NaN where the likelihood has no maximum."""

import math

import numpy as np
import scipy

from gausslab.core.arrays import Array
from gausslab.core.bounds.censored import Censored
from gausslab.core.bounds.region import OPEN
from gausslab.core.intervals import Interval, Intervals, Tolerance, t_factor
from gausslab.core.theory import normal_distribution, normal_quantile

_NONE = (math.nan, math.nan)


def profile_intervals(censored: Censored, level: float = 0.95) -> Intervals:
    """Profile-likelihood intervals, with standard errors from the observed information.

    The cut counts every observation for μ, and only exact values and intervals for σ: with fewer than two
    of those, σ has no interval. An end that the data do not limit is infinite.
    """
    fit = censored.fit
    if fit.degenerate:
        return Intervals(math.nan, math.nan, math.nan, _NONE, _NONE, _NONE, _NONE)
    shifts = censored.region(_cut(fit.n, level)).extremes(lambda shift, _: shift)
    if not censored.two_sided:
        shifts = _opened(shifts)
    ratios = _NONE
    if censored.two_sided > 1:
        ratios = censored.region(_cut(censored.two_sided, level)).extremes(lambda _, ratio: ratio)
    mean_error, relative_error = np.sqrt(censored.covariance.diagonal()).tolist()
    return Intervals(
        mean_error=fit.sd_ml * mean_error,
        variance_error=2 * fit.variance_ml * relative_error,
        sd_error=fit.sd_ml * relative_error,
        mean=(fit.mean + fit.sd_ml * shifts[0], fit.mean + fit.sd_ml * shifts[1]),
        variance=(fit.variance_ml * ratios[0] ** 2, fit.variance_ml * ratios[1] ** 2),
        sd=(fit.sd_ml * ratios[0], fit.sd_ml * ratios[1]),
        prediction=(_bound(censored, 0, (1 - level) / 2, 1), _bound(censored, 0, (1 + level) / 2, 1)),
    )


def approximate_tolerance(censored: Censored, content: float, level: float) -> Tolerance:
    """Confidence bounds on quantiles. The two-sided interval bounds those that leave half the rest each."""
    if censored.fit.degenerate:
        return Tolerance(_NONE, *_NONE)

    def bounds(share: float) -> Interval:
        z = float(normal_quantile(share))
        return _bound(censored, -z, 1 - level), _bound(censored, z, level)

    return Tolerance(bounds((1 + content) / 2), *bounds(content))


def share_beyond(
    censored: Censored, low: float = -math.inf, high: float = math.inf, level: float = 0.95
) -> tuple[float, Interval]:
    """The fitted Gaussian's share below `low` or above `high`, and its profile-likelihood interval."""
    if censored.fit.degenerate:
        return math.nan, _NONE
    lower, upper = (
        (limit - censored.reduced.origin - censored.top[0]) / censored.top[1] for limit in (low, high)
    )

    def share(shift: Array | float, ratio: Array | float) -> Array:
        return normal_distribution((lower - shift) / ratio) + normal_distribution((shift - upper) / ratio)

    size = max(censored.two_sided, round(_freedom(censored)) + 1)
    return float(share(0, 1)), censored.region(_cut(size, level)).extremes(share)


def _cut(size: int, level: float) -> float:
    """k ln(1 + t²/(k−1)), with k − 1 degrees of freedom. For k exact values it gives Student's interval."""
    return size * math.log1p(t_factor(size, level) ** 2 / (size - 1))


def _opened(shifts: Interval) -> Interval:
    """Infinite ends for those that lie where σ is unlimited."""
    low, high = (
        math.copysign(math.inf, shift) if abs(shift) > math.sqrt(OPEN) else shift for shift in shifts
    )
    return low, high


def _freedom(censored: Censored) -> float:
    """N − 1 for the exact sample that knows σ as well, in which Var(ln σ_ML) = 1/(2N). At least 1."""
    return max(0.5 / float(censored.covariance[1, 1]) - 1, 1.0)


def _bound(censored: Censored, z: float, chance: float, own_variance: float = 0) -> float:
    """A value that exceeds μ + zσ with this chance; with `own_variance` 1, it exceeds a new observation.

    Censoring correlates μ_ML with σ_ML. But some μ_ML − ρσ_ML is uncorrelated with σ_ML, and takes the
    place of x̄ in the exact theory, which then gives a quantile of the non-central t.
    """
    (aa, ab), (_, bb) = censored.covariance.tolist()
    slope, spread, freedom = -ab / bb, math.sqrt(aa - ab * ab / bb + own_variance), _freedom(censored)
    quantile = _noncentral_t(freedom, (z + slope) / spread, chance)
    reach = float(spread * math.sqrt(1 + 1 / freedom) * quantile - slope)
    return censored.fit.mean + censored.fit.sd_ml * reach


def _noncentral_t(freedom: float, centre: float, chance: float) -> float:
    """Its quantile. Where scipy's series is slow or gives out, its two errors are added in quadrature."""
    if freedom < 1e5 and abs(centre) < 1000:
        return float(scipy.special.nctdtrit(freedom, centre, chance))
    chi_square = float(scipy.special.chdtri(freedom, chance if centre > 0 else 1 - chance))
    z = float(normal_quantile(chance))
    return centre + math.copysign(math.hypot(z, centre * (math.sqrt(freedom / chi_square) - 1)), z)
