"""The words that stand in a table beside its numbers: gaps, units, comments and totals."""

import re

from gausslab.tables.reading.numerals import parse_number
from gausslab.tables.reading.statements import Says, Statement, is_undetected, parse_statement

# Missing in any column. Other ways to mark a gap could be a group's name, so they count only among numbers.
MISSING = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "-nan", "NULL", "null", "<NA>"})
MISSING_REASON = "empty or marked as missing"
GAP_LETTERS = frozenset({"M", "MM", "m", "T", "X", "x", "ns", "NR", "NM"})  # as weather records mark gaps

_GAP = re.compile(r"[-–—?*.…]{1,3}|n[./]?a\.?|nan|nat|null|nil|none|missing|unknown|no data|k\.a\.|\\N", re.I)
_ERROR = re.compile(r"#(?:[A-ZÀ-Ü/0_ ¡¿]{3,}[!?]|N/[AD]|NV|N/B|#{2,}|ERROR)|Err:\d+|(?i:err|error)")
_INFINITE = re.compile(
    r"[-+−]?(?:inf|infinity|∞|1\.#INF|[\d.,]+e\+?(?:30[89]|3[1-9]\d|[4-9]\d\d|\d{4,}))", re.I
)
_BOUND = re.compile(r"[>≥]=? ?(?:U?LO[DQ]|DL|max)|TNTC", re.I)
_TOLERANCE = re.compile(r"(?:±|\+/-) ?[\d.,]+")
_COMMENT = re.compile(r"(?:#+|%+|//)(?:\s|$)|##\w")
_SENTENCE = re.compile(r"[^\W\d](?::| [^\W\d]+) \S")
_RULE = re.compile(r"[-=_+:|~*─━═ ]*(?:[-=_~*─━═]{2}|:-|-:)[-=_+:|~*─━═ ]*|```\w*")

_SYMBOL = (
    r"(?:[pnµμumcdhkMG]?(?:m|g|s|l|L|A|V|W|J|N|K|Pa|Hz|Ω|[oO]hms?|mol|bar|eV|Wh|Ah|rad|cal|M|B|F|T)"
    r"|°[CFK]?|deg ?[CF]?|℃|C|%|‰|pp[mbt]|min|mins|sec|secs|h|hr|hrs|d|yr|in|ft|lbs?|oz|psi|rpm|mph|dB|mmHg|t"
    r"|[$€£¥₹]|USD|EUR|GBP|CHF"
    r"|(?:second|minute|hour|day|week|month|year|degree|(?:milli|centi|kilo)?(?:gram|metre|meter))s?"
    r"|inch|inches|volts?|percent|counts?|units?|no\.|a\.u\.)(?:\^?-?[23]|[²³]|\^-1|⁻[¹²³])?"
)
UNIT = rf"{_SYMBOL}(?:[/·*]{_SYMBOL})*|1/{_SYMBOL}"
_UNIT = re.compile(UNIT)
_QUANTITY = re.compile(rf"([-+−(]?)([$€£¥₹]) ?(.*\d\)?)|(.*?\d\)?)\s?({UNIT})")

_SUMMARY = r"(?:grand |overall |column |sample )?(?:{})(?: values?| of .+| all)?(?: ?\(.*\))? ?[:=.]?"
_TOTAL = re.compile(
    _SUMMARY.format(
        r"(?:sub-?)?totals?|sums?|means?|averages?|avg|median|variance|standard deviation|std?\.? ?dev\S*"
        r"|overall|summe|gesamt\w*|insgesamt|mittelwert|durchschnitt|somme|moyenne|totale|totaal"
        r"|gemiddelde|suma|promedio|média|итого|всего|среднее|合计|合計|总计|平均|Σ"
    ),
    re.I,
)
_GROUP_TOTAL = re.compile(r"\b(?:(?:sub-?)?total|sum|average|mean|ergebnis|summe)\b", re.I)
_STATISTIC = re.compile(
    _SUMMARY.format(
        r"min|max|minimum|maximum|n|count|range|sd|s\.d|std|se|sem|var|%? ?(?:cv|rsd) ?%?|mode|media|all"
        r"|[cp]p[kmlu]?|sigma|σ|x-?bar|x̄|iqr|q[13]|[257][05]%|skew(?:ness)?|kurtosis"
        r"|(?:std\.?|standard) err(?:or)?"
    ),
    re.I,
)


def gap_reason(text: str) -> str | None:
    """Why a text that stands in for a number gives none; `None` for any other text."""
    if text in MISSING or _GAP.fullmatch(text):
        return MISSING_REASON
    if _ERROR.fullmatch(text):
        return "an error value"
    if _TOLERANCE.fullmatch(text):
        return "a tolerance without a value"
    if _INFINITE.fullmatch(text):
        return "not finite"
    return "a bound without a number" if _BOUND.fullmatch(text) or is_undetected(text) else None


def is_comment(first_cell: str, among_numbers: bool = False) -> bool:
    """Where a label could stand, "#12" is one; where a number should, it is a row put out of use."""
    if not first_cell.startswith(("#", "%", "//")) or gap_reason(first_cell):
        return False
    return among_numbers or bool(_COMMENT.match(first_cell))


def is_setting(text: str) -> bool:
    return "=" in text or ": " in text + " "


def is_sentence(text: str) -> bool:
    return bool(_SENTENCE.search(text))


def is_rule(text: str) -> bool:
    return bool(_RULE.fullmatch(text))


def is_unit(text: str) -> bool:
    return text[:1] + text[-1:] in ("()", "[]") or bool(_UNIT.fullmatch(text))


def split_quantity(text: str) -> tuple[str, str]:
    """The number and the unit of "12.5 mm" or "$3"; any other text and no unit."""
    match = _QUANTITY.fullmatch(text) if len(text) < 50 else None
    if match is None:
        return text, ""
    sign, currency, amount, number, unit = match.groups()
    return (sign + amount, currency) if currency else (number, unit)


def without_unit(text: str, unit: str | None) -> str:
    """ "9.8 mm ± 0.1 mm" without its millimetres; a text with another unit, or none, as it is."""
    if not unit:
        return text
    number, own = split_quantity(text)
    return re.sub(rf"(?<=\d) ?{re.escape(unit)}(?= ?[-–±+]| to )", "", number) if own == unit else text


def any_statement(text: str) -> Statement | None:
    """What the text says as a number, a bound, a range or the like, whatever its unit."""
    text = without_unit(text, split_quantity(text)[1])
    number = parse_number(text)
    return Statement(Says.EXACT, number) if number else parse_statement(text)


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text))


def is_subtotal(text: str) -> bool:
    return text.lower() in ("subtotal", "sub-total", "sub total")


def mentions_total(text: str) -> bool:
    return is_total(text) or bool(_GROUP_TOTAL.search(text))


def is_statistic(text: str) -> bool:
    """A label such as Max or N, which marks a summary only in the company of another."""
    return bool(_STATISTIC.fullmatch(text))
