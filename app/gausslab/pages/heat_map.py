"""A matrix as a picture."""

from collections.abc import Sequence
from dataclasses import replace

from gausslab.core.arrays import Array
from gausslab.digits import number
from gausslab.pages.drawing import NUMBERED, Axis, Drawing


def heat_map(name: str, matrix: Array, limit: float, names: Sequence[str] = ()) -> Drawing:
    """Any `names` stand beside the rows, with the numbers that the columns have."""
    dim = len(matrix)
    across, down = Axis("", (0.5, dim + 0.5), whole=True), Axis("", (dim + 0.5, 0.5), whole=True)
    if names:
        down = replace(down, names=("", *(f"{name}  {place}" for place, name in enumerate(names, 1))))
    drawing = Drawing(across, down, title=name, equal=True)
    drawing.heat(name, matrix, limit)
    if dim <= NUMBERED:
        texts = [number(value, 3 if dim < 4 else 2) for value in matrix.ravel().tolist()]
        drawing.notes(drawing.marks[0].x, drawing.marks[0].y, texts, "ink")
    else:
        drawing.x = Axis(f"violet −{number(limit, 2)} to green {number(limit, 2)}", across.span, whole=True)
    return drawing
