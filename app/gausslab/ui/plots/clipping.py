"""Cuts lines to the plot's rectangle, so that no exported file depends on its viewer's clipping."""

import numpy as np

from gausslab.core.arrays import Array


def clip_line(x: Array, y: Array, width: float, height: float) -> tuple[Array, Array]:
    """The parts of a line within (0, 0) to (width, height), with NaN between them (Liang and Barsky)."""
    if len(x) < 2 or not ((x < 0) | (x > width) | (y < 0) | (y > height)).any():
        return x, y
    points, size = np.array([x, y]), np.array([[width], [height]])
    start, step = points[:, :-1], np.diff(points)
    with np.errstate(all="ignore"):
        crossings = np.array([-start / step, (size + 1e-9 - start) / step])
        crossings[0][(step == 0) & (start == 0)] = -np.inf
        enter = crossings.min(axis=0).max(axis=0).clip(0)
        leave = crossings.max(axis=0).min(axis=0).clip(max=1)
        kept = enter <= leave
        pieces = np.stack([start + enter * step, start + leave * step, np.full_like(start, np.nan)], axis=-1)
    joined = kept & (leave == 1) & np.r_[(kept & (enter == 0))[1:], False]  # the next piece goes on from here
    wanted = np.c_[kept, kept & ~joined, kept & ~joined]
    return pieces[0][wanted], pieces[1][wanted]
