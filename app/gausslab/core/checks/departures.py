"""Names the way in which values depart from a Gaussian: outliers, clusters, skewness or tails."""

import math
from collections.abc import Iterator

import numpy as np

from gausslab.core.arrays import Array, Integers
from gausslab.core.checks import sentences
from gausslab.core.checks.clusters import clusters_of
from gausslab.core.checks.findings import Finding
from gausslab.core.checks.outliers import outliers_of
from gausslab.core.checks.ranked import Ranked
from gausslab.core.checks.rounding import Rounding
from gausslab.core.checks.shape import SHAPIRO_LIMIT, SLIGHT_SKEWNESS, nearly_gaussian, shape_of
from gausslab.core.checks.sums import Powers

_PILE = 0.15  # the least share of one value that is worth naming


def departures(
    values: Array,
    count: Array | Integers | None,
    ranked: Ranked,
    powers: Powers,
    rounding: Rounding | None,
    rejected: bool,
) -> Iterator[Finding]:
    """Outliers if there are any, and then the shape of the rest if that is no Gaussian either."""
    n, outliers = ranked.n, outliers_of(ranked, rounding.step if rounding else 0.0)
    if outliers and (outliers.apart or not (rejected and _lognormal(ranked, powers))):
        least, greatest = outliers.rest.values[[0, -1]]
        outside = (values < least) | (values > greatest)
        positions = np.flatnonzero(outside if count is None else outside & (count > 0))
        yield sentences.about_outliers(outliers, values, tuple(positions.tolist()), powers)
        ranked, powers, rounding = outliers.rest, outliers.rest_powers, outliers.rest_rounding
        rejected = rejected and outliers.rest_shape.rejected and not outliers.rest_shape.levels
    if rejected:
        finding = _named(ranked, powers, rounding.step if rounding else 0.0)
        yield finding if ranked.n == n else sentences.apart_from_outliers(finding)


def _named(ranked: Ranked, powers: Powers, step: float) -> Finding:
    if pile := _pile(ranked, powers, step):
        return sentences.about_pile(*pile, powers)
    if clusters := clusters_of(ranked, powers, step):
        return sentences.about_clusters(clusters, powers)
    if nearly_gaussian(powers.skewness, powers.excess_kurtosis):
        return sentences.about_bunching()
    if _lopsided(ranked, powers):
        logarithms = _logarithms(ranked, powers)
        helps = logarithms is not None and abs(logarithms.powers().skewness) < 0.7 * powers.skewness
        return sentences.about_skewness(ranked, powers, helps)
    return sentences.about_tails(powers)


def _pile(ranked: Ranked, powers: Powers, step: float) -> tuple[float, float] | None:
    """One value with a large share, several times that of any other and of a Gaussian's fullest step."""
    distinct, count = np.unique(ranked.spaced(1_000), return_counts=True)
    second, first = np.sort(np.append(count, 0))[-2:].tolist()
    share = first / int(count.sum())
    if share < max(_PILE, 0.8 * step / powers.sd) or first < max(4 * second, 5):
        return None
    return float(distinct[count.argmax()]), share


def _lopsided(ranked: Ranked, powers: Powers) -> bool:
    """Heavy tails give a large skewness by chance, so with them the quantiles must lean the same way."""
    n, skewness, excess = powers.n, powers.skewness, powers.excess_kurtosis
    if excess <= 0:
        return abs(skewness) > max(SLIGHT_SKEWNESS, -excess / 2)
    low, median, high = (ranked.at([n // 20, n // 2, n - 1 - n // 20]) / 2).tolist()
    lean = ((high - median) - (median - low)) / (high - low) if high > low else math.copysign(1, skewness)
    if skewness * lean > 0 and abs(lean) > min(0.08 + 2 / math.sqrt(n), 0.35):
        return True
    return skewness**2 > excess / 3


def _logarithms(ranked: Ranked, powers: Powers) -> Ranked | None:
    """Of at most 5,000 quantiles, where the values are positive and skewed to the right."""
    if ranked.values[0] <= 0 or powers.skewness <= 0:
        return None
    return Ranked(np.log(ranked.spaced(SHAPIRO_LIMIT)))


def _lognormal(ranked: Ranked, powers: Powers) -> bool:
    logarithms = _logarithms(ranked, powers)
    return logarithms is not None and not shape_of(logarithms, logarithms.powers(), None).rejected
