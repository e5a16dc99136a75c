"""The kinds of value that several settings share."""

from gausslab.scenario.parameters import Many, Parameter, Real, Record, Role
from gausslab.tables.editing import MAX_CELLS

FAR = 1e50  # with this bound, σ⁴ and its square stay in float range


def location(label: str, help: str, blank: str = "") -> Real:
    return Real(label, help, -FAR, FAR, (-10, 10), blank=blank)


def spread(label: str, help: str, blank: str = "") -> Real:
    return Real(label, help, 1e-50, FAR, (0.01, 100), log=True, blank=blank)


def fraction(label: str, help: str) -> Real:
    return Real(label, help, 0.01, 0.9999, (0.5, 0.99))


def role(label: str, help: str) -> Role:
    return Role(label, f"{help} Left blank: worked out from the table; “none” says that there is none.")


def numbers(label: str, limit: int, help: str = "") -> Many:
    return Many(label, help, Real("Each number", "", -1e100, 1e100), limit)


def records(label: str, help: str, *parts: Parameter) -> Many:
    shape = ", ".join(part.label.lower() for part in parts)
    return Many(label, f"{help}: [{shape}].", Record(f"Each of the {label.lower()}", "", parts), MAX_CELLS)
