"""The result of a test. NaN marks one that does not apply."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Test:
    statistic: float = math.nan
    p: float = math.nan


UNTESTED = Test()


def p_text(p: float) -> str:
    return "p < 1e-300" if p < 1e-300 else f"p = {p:#.2g}"


def two_sided(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))
