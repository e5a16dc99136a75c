"""What a column's name says of it."""

import re
from collections.abc import Callable
from functools import lru_cache

from gausslab.tables.table import Column, Labels


def _names(pattern: str) -> Callable[[str], re.Match[str] | None]:
    return lambda name: re.fullmatch(pattern, key_of(name))


is_frequency = _names(
    r"(?:abs(?:olute)? )?(?:freq|frequency|frequencies|häufigkeit|effectifs?|frecuencia|tally)"
)
is_count = _names(r"counts?|n|f|cnt|number|anzahl|occurrences|(?:number|no|count) of \w+|obs(?:erved)? count")
is_derived = _names(
    r"(?:cum|cumulative|rel|relative|valid) .*|cf|percent(?:age)?|%|proportion|mid ?point|mid|fx"
)
is_retained = _names(r"(?:.* )?(?:retained|rückstand)(?: .*)?")
is_axis = _names(
    r"(?:.* )?(?:time|timestamp|t|s|ms|sec|seconds?|min|minutes?|hours?|days?|weeks?|months?"
    r"|quarter|years?|yr|date|index|id|run|trial|sample|step|frame|no|rownames"
    r"|angle|theta|wavelength|voltage|distance|dose)(?: .*)?"
)
is_class = _names(
    r"(?:.* )?(?:bins?|class(?:es)?|intervals?|ranges?|values?|mid ?points?|klasse|classe)(?: .*)?"
)
is_period = _names(
    r"(?:.* )?(?:ids?|codes?|parts?|lots?|serial|sku|years?|seasons?|periods?|dates?|ages?|age\w+)(?: .*)?"
)
is_limit = _names(r"(?:(.*) )?(?:lod|loq|mdl|dl|rl|(?:detection|reporting) limit)")
is_flag = _names(r"(?:(.*?) ?)(?:qual|qualifiers?|flags?|remarks?|remark code|rmk|sign|operator|prefix)")
is_censored = _names(r"(?:(.*?) ?)(?:non ?detect|nd|bdl|below (?:lod|dl)|left censored)")
_UNCERTAIN = r"uncertainty|unc|uncert|±|\+/-"
_STANDARD = r"error|err|se|sigma|σ|std ?err(?:or)?|standard error"
_KINDS = "standard|combined|expanded|rel|relative|measurement"
UNCERTAINTIES = (
    _names(rf"(?:(?:{_KINDS}) )*(?:{_UNCERTAIN}|u ?95|u rel)(?: ?%| ?k ?= ?.*)?()"),
    _names(rf"(.+?) (?:{_UNCERTAIN}|{_STANDARD})"),
    _names(rf"(?:(?:{_UNCERTAIN}|{_STANDARD}|u)(?: of| in)? |[δσ±])(.+)"),
    _names(r"(.)err"),
)
is_bare_error = _names(_STANDARD)
is_result = _names(r"(?:.* )?(?:results?|values?|mean|concentration)(?: .*)?")
COVERAGE = re.compile(r"\bk ?= ?([1-9](?:[.,]\d+)?)")


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """A name's words, in lower case and without its unit."""
    name = re.sub(r"^u\((.+?)\)", r"u \1", name)
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\s*[(\[].*", "", name) or name)
    return " ".join(re.split(r"[\s_.]+|(?<=\w)-", name.lower())).strip()


def unit_of(entry: Column | Labels) -> str:
    """With whatever else its name has in brackets."""
    return " ".join([*re.findall(r"[(\[](.*?)[)\]]", entry.name), getattr(entry, "unit", "")]).strip()


def uncertainty_kind(entry: Column | Labels, owner: Column | Labels) -> tuple[float, bool]:
    """By its name: what divides it to give a standard uncertainty, and whether it is relative to the value.

    Percentages beside percentages are taken as absolute, and an expanded one without its k has k = 2.
    """
    words = f"{entry.name} {getattr(entry, 'unit', '')}".lower().replace("_", " ")
    stated, expanded = COVERAGE.search(words), re.search(r"expanded|(?<![\d.,])95(?![\d.,])", words)
    k = float(stated[1].replace(",", ".")) if stated else 2.0 if expanded else 1.0
    in_percent = "%" in re.sub(r"95 ?%", "", words)
    relative = bool(re.search(r"\brel(?:ative)?\b", words)) or (
        in_percent and "%" not in f"{owner.name}{unit_of(owner)}"
    )
    return k * (100 if relative and in_percent else 1), relative
