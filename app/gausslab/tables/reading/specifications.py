"""The limits that rows such as Nominal, Upper tol and LSL state."""

import re
from collections.abc import Iterable
from decimal import Decimal

from gausslab.tables.reading.numerals import parse_number

Limits = tuple[float | None, float | None]

_TOLERANCE = r"tol(?:erance|eranz)?s?\.?"
_LIMIT = r"(?:spec(?:ification)?\.?(?: limit)?|limit)"
_TERMS = {
    "nominal": r"nom(?:inal)?\.?(?: value| size)?|target(?: value)?|set ?point"
    r"|soll(?:wert|maß)?|nennmaß|spec(?:ification)?",
    "over": rf"(?:upper|plus|\+|high|obere) ?{_TOLERANCE}|{_TOLERANCE} ?\(?(?:\+|plus|upper|high)\)?|[uo]tol",
    "under": rf"(?:lower|minus|[-−]|low|untere) ?{_TOLERANCE}|{_TOLERANCE} ?\(?(?:[-−]|minus|lower|low)\)?"
    "|ltol",
    "either": rf"(?:(?:±|\+/-) ?)?{_TOLERANCE}(?: ?(?:±|\+/-))?|±|\+/-",
    "upper": rf"usl|utl|(?:upper|max\.?|high) {_LIMIT}|{_LIMIT} (?:max|upper|high)|upper",
    "lower": rf"lsl|ltl|(?:lower|min\.?|low) {_LIMIT}|{_LIMIT} (?:min|lower|low)|lower",
    "control": r"ucl|lcl",
}
_TERM = re.compile(
    "(?:" + "|".join(f"(?P<{name}>{pattern})" for name, pattern in _TERMS.items()) + r")(?: ?\(.*\))? ?[:=]?",
    re.I,
)


def is_specification(label: str) -> bool:
    return bool(_TERM.fullmatch(label.replace("_", " ")))


def stated_limits(cells: Iterable[tuple[str, float | str]]) -> Limits:
    """The lower and upper limit, from the label of each row and its cell in one column."""
    terms: dict[str | None, Decimal] = {}
    with_a_plus = set()
    for label, cell in cells:
        number = parse_number(re.sub(r"^(?:±|\+/-) ?", "", str(cell)))
        if number and (match := _TERM.fullmatch(label.replace("_", " "))):
            terms[match.lastgroup] = Decimal(repr(number[0]))
            with_a_plus |= {match.lastgroup} if re.match(r"\s*\+[\d.,]", str(cell)) else set()
        elif number and (extreme := re.fullmatch(r"(min|max)(?:imum|\.)?", label.lower())):
            terms[extreme[1]] = Decimal(repr(number[0]))
    if "nominal" in terms:
        terms = {
            end: terms[name] for end, name in (("lower", "min"), ("upper", "max")) if name in terms
        } | terms
    lower, upper, nominal = terms.get("lower"), terms.get("upper"), terms.get("nominal")
    over, under = terms.get("over", terms.get("either")), terms.get("under", terms.get("either"))
    if nominal is not None:
        # "Limits" that are both nearer to zero than to the nominal value are measured from it.
        if lower is not None and upper is not None and all(abs(x) < abs(x - nominal) for x in (lower, upper)):
            lower, upper = nominal + lower, nominal + upper
        # A "tolerance" that is nearer to the nominal value than to zero is the limit itself.
        if over is not None and upper is None:
            upper = over if abs(over - nominal) < abs(over) and over >= nominal else nominal + over
        if under is not None and lower is None:
            absolute = abs(under - nominal) < abs(under) and "under" in terms
            lower = under if absolute else nominal + (under if "under" in with_a_plus else -abs(under))
    if lower is not None and upper is not None and lower >= upper:
        return None, None
    return None if lower is None else float(lower), None if upper is None else float(upper)
