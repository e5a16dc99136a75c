"""Two heaps of values with a valley between them."""

from dataclasses import dataclass

import numpy as np

from gausslab.core.checks.ranked import Ranked
from gausslab.core.checks.sums import Powers, standardised

_LOOKED_AT = 2_000
_SMALLEST_SHARE, _DEPTH, _STANDARD_ERRORS = 0.08, 0.65, 2.7


@dataclass(frozen=True)
class Clusters:
    medians: tuple[float, float]
    lower_share: float


def clusters_of(ranked: Ranked, powers: Powers, step: float) -> Clusters | None:
    """Slides a window over the values, and looks for a count well below the highest on each side of it."""
    values = ranked.spaced(_LOOKED_AT)
    n, z, step = len(values), standardised(values, powers.mean, powers.sd), step / powers.sd
    move = max(round(0.1 / step), 1) * step if step > 1e-3 else 0.1  # whole steps, so none is counted twice
    reach = int(4 / move) + 2
    below = np.searchsorted(z, z[n // 2] + step / 2 + move * np.arange(-reach, reach + 1))
    for width in (0.5, 0.9):
        moves = max(round(width / move), 1)
        count, split = below[moves:] - below[:-moves], (below[moves:] + below[:-moves]) // 2
        peak = np.minimum(np.maximum.accumulate(count), np.maximum.accumulate(count[::-1])[::-1])
        score = (peak - count) / np.sqrt(np.maximum(peak + count, 1))
        score[(count > _DEPTH * peak) | (np.minimum(split, n - split) < _SMALLEST_SHARE * n)] = 0
        if score.max() >= _STANDARD_ERRORS:
            lower = int(split[score.argmax()])
            return Clusters((float(values[lower // 2]), float(values[(lower + n) // 2])), lower / n)
    return None
