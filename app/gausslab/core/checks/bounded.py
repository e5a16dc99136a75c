"""The checks of a column that has bounds, or is taken as rounded, and the intervals that then hold."""

import math
from dataclasses import replace

import numpy as np

from gausslab.core.bounds.censored import Censored
from gausslab.core.bounds.expected import expected_values
from gausslab.core.bounds.goodness import goodness_of_fit
from gausslab.core.bounds.intervals import approximate_tolerance, profile_intervals, share_beyond
from gausslab.core.bounds.turnbull import turnbull
from gausslab.core.checks import sentences
from gausslab.core.checks.context import Context
from gausslab.core.checks.diagnosis import Diagnosis, diagnose
from gausslab.core.checks.findings import Finding, worst_first
from gausslab.core.checks.outside import Outside, Share, contradicts
from gausslab.core.checks.shape import SIGNIFICANT, Shape
from gausslab.core.checks.significance import Test
from gausslab.core.checks.trusted import Methods, Trusted, trusted
from gausslab.core.estimates import fit_one
from gausslab.core.intervals import Interval, Intervals, Tolerance, intervals, tolerance
from gausslab.core.lognormal import in_data_units, is_positive, logarithms
from gausslab.core.moments import Moments
from gausslab.core.observations import Observations
from gausslab.core.progress import Progress, unwatched
from gausslab.core.theory import normal_distribution

_BELOW_ZERO = 0.05
_SLIGHT_GAP = 0.03  # between the fit's distribution function and Turnbull's
_OF_ORDER = ("drift", "blocks", "dependent", "sorted")


def diagnose_bounded(
    censored: Censored, *, independent: bool, context: Context, progress: Progress = unwatched
) -> Diagnosis:
    """The order is judged with each bound at its expected value, and the shape from the bounds themselves."""
    observations, fit = censored.observations, censored.fit
    if fit.degenerate:
        return Diagnosis(
            observations.values, observations.count, fit, findings=(sentences.about_bounds(censored),)
        )
    values = expected_values(observations, fit)[0]
    filled = diagnose(
        values,
        fit_one(Moments.of(values, observations.count)),
        count=observations.count,
        independent=independent,
        context=context,
        progress=lambda share: progress(share / 2),
    )
    bounded = observations.bounded
    mostly_exact = (
        observations.counted(bounded) < fit.n / 4
    )  # many equal stand-ins make the rest look far out
    findings = [
        each
        for each in filled.findings
        if each.kind in _OF_ORDER
        or (each.kind == "outliers" and mostly_exact and not bounded[list(each.positions)].any())
    ]
    shape = _shape(censored, lambda share: progress((1 + share) / 2))
    findings += [sentences.about_bounds(censored), *_for_logarithms(censored, shape)]
    return replace(filled, shape=shape, rounding=None, ranked=None, findings=worst_first(findings))


def trusted_bounded(censored: Censored, diagnosis: Diagnosis, level: float, content: float) -> Trusted:
    """The censored fit's intervals, stretched as the diagnosis stretches those of exact values."""
    own, bounds = profile_intervals(censored, level), approximate_tolerance(censored, content, level)
    if censored.fit.degenerate:
        return Trusted(own, bounds, Methods(*["none: the likelihood has no maximum"] * 4))
    spread = "profile likelihood" if censored.two_sided > 1 else "none: it takes two values or ranges"
    methods = Methods("profile likelihood", spread, "approximate", "approximate")
    wide = trusted(diagnosis, level, content)
    if wide.is_textbook or diagnosis.fit.degenerate:
        return Trusted(own, bounds, methods)
    exact, exact_bounds = intervals(diagnosis.fit, level), tolerance(diagnosis.fit, content, level)

    def stretched(ends: Interval, wider: Interval, textbook: Interval) -> Interval:
        ratio = (np.array(wider) - diagnosis.fit.mean) / (np.array(textbook) - diagnosis.fit.mean)
        low, high = (censored.fit.mean + (np.array(ends) - censored.fit.mean) * ratio).tolist()
        return low, high

    low, high = (np.array(wide.intervals.sd) / exact.sd).tolist()
    widened = Intervals(
        mean_error=own.mean_error * wide.intervals.mean_error / exact.mean_error,
        variance_error=own.variance_error * wide.intervals.sd_error / exact.sd_error,
        sd_error=own.sd_error * wide.intervals.sd_error / exact.sd_error,
        mean=stretched(own.mean, wide.intervals.mean, exact.mean),
        variance=(own.variance[0] * low**2, own.variance[1] * high**2),
        sd=(own.sd[0] * low, own.sd[1] * high),
        prediction=stretched(own.prediction, wide.intervals.prediction, exact.prediction),
    )
    two_sided = stretched(bounds.two_sided, wide.tolerance.two_sided, exact_bounds.two_sided)
    one_sided = stretched(*((each.lower, each.upper) for each in (bounds, wide.tolerance, exact_bounds)))
    changed = {name: how for name, how in vars(wide.methods).items() if how != getattr(Methods, name)}
    return Trusted(widened, Tolerance(two_sided, *one_sided), replace(methods, **changed))


def outside_bounded(
    censored: Censored, recorded: Observations, diagnosis: Diagnosis, level: float, limits: Interval
) -> Outside:
    """`observed` counts what is known to be outside. A bound that straddles a limit may be either."""

    def share(low: float, high: float) -> Share:
        if low == -math.inf and high == math.inf:
            return Share(0.0, (0.0, 0.0), 0, False)
        bounded, ends = recorded.bounded, (recorded.low, recorded.upper)
        known = (ends[1] < low) | (ends[0] > high) | (bounded & ((ends[1] == low) | (ends[0] == high)))
        possible = recorded.counted((ends[0] < low) | (ends[1] > high))
        expected, interval = share_beyond(censored, low, high, level)
        observed, n = recorded.counted(known), censored.fit.n
        likeliest = min(max(expected, observed / n), possible / n) if n else math.nan
        against = bounded.any() and expected >= 0 and contradicts(expected, likeliest, diagnosis.effective_n)
        return Share(expected, interval, observed, bool(against))

    low, high = limits
    return Outside.of(share(low, high), share(low, math.inf), share(-math.inf, high))


def _shape(censored: Censored, progress: Progress) -> Shape:
    p, fit, slight = goodness_of_fit(censored, progress), censored.fit, False
    if p < SIGNIFICANT and fit.n >= 500:
        x, shares = turnbull(censored.observations, progress).plotting_positions()
        slight = bool((np.abs(normal_distribution((x - fit.mean) / fit.sd_ml) - shares) < _SLIGHT_GAP).all())
    return Shape(test=Test(p=p), test_name="Score test", slight=slight)


def _for_logarithms(censored: Censored, shape: Shape) -> list[Finding]:
    """Only bounds of positive values can hide a Gaussian's negative part, or a lognormal's bend."""
    observations, share = censored.observations, censored.share_below_zero
    may_be_negative = (np.isfinite(observations.low) & (observations.low < 0)).any()
    if may_be_negative or not is_positive(observations):
        return []
    if share > _BELOW_ZERO:
        return [sentences.about_negatives(share, censored.fit.mean)]
    if shape.rejected:
        logs = logarithms(observations)
        if in_data_units(Censored.of(logs).fit.log_likelihood, logs) > censored.fit.log_likelihood + 2:
            return [sentences.ABOUT_A_BETTER_LOGNORMAL]
    return []
