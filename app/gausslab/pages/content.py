"""What a page can put on screen besides a drawing, as plain values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gausslab.core.tallies import Estimate
from gausslab.digits import number, with_error
from gausslab.pages.drawing import Drawing


class Measured(NamedTuple):
    value: float
    error: float


class Shown(NamedTuple):
    """A number with its own text."""

    value: float
    text: str


Cell = str | float | Measured | Shown


@dataclass(frozen=True)
class Grid:
    """A table. Cells keep their numbers, so that a copy has every digit."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    warning: str = ""
    row_colours: Sequence[str] = ()
    column_colours: dict[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Words:
    text: str
    title: str = ""
    warning: str = ""


Content = Drawing | Grid | Words


@dataclass(frozen=True)
class KeyNumber:
    label: str
    text: str
    detail: str = ""
    colour: str = "ink"
    code: str = ""  # a Python expression for the number, in terms of the page's experiments


def text_of(cell: Cell) -> str:
    if isinstance(cell, Measured):
        return with_error(*cell)
    return cell.text if isinstance(cell, Shown) else cell if isinstance(cell, str) else number(float(cell))


def measured(estimate: Estimate[float]) -> Measured:
    return Measured(estimate.simulated, estimate.standard_error)
