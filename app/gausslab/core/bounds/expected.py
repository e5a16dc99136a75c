"""What a fit expects of the values behind bounds, for methods that need a number in every cell."""

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.bounds.masses import end_densities, is_narrow
from gausslab.core.estimates import Fit
from gausslab.core.observations import Observations


@np.errstate(all="ignore")
def expected_values(observations: Observations, fit: Fit) -> tuple[Array, Array]:
    """Each row's mean and variance given what is known of it: an exact value, and 0; NaN if it is missing.

    At the ML fit the means average to μ_ML, and their variance plus the average variance is σ²_ML.
    """
    means, variances = observations.values.copy(), np.zeros(len(observations))
    rows = np.flatnonzero(observations.bounded & observations.present)
    low, high = ((end[rows] - fit.mean) / fit.sd_ml for end in (observations.low, observations.upper))
    at_low, at_high = end_densities(low, high)
    shift = at_low - at_high
    spread = 1 + np.nan_to_num(low * at_low) - np.nan_to_num(high * at_high) - shift**2
    narrow = is_narrow(low, high - low)
    means[rows] = fit.mean + fit.sd_ml * np.where(narrow, (low + high) / 2, shift)
    variances[rows] = fit.sd_ml**2 * np.where(narrow, (high - low) ** 2 / 12, spread.clip(0))
    return means, variances
