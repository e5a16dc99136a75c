"""Durations such as 1:20.35, and how they are told from times of day."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

_CLOCK = re.compile(r"(?:(\d{1,5}):)?(\d{1,4}):([0-5]\d)(?:[.,](\d{1,9}))?", re.ASCII)
_LASTING = re.compile(
    r"dur(?:ation|ée)|dauer|lap|split|pace|runtime|(?:finish|chip|net|race|gun|run).?time", re.I
)
_IN_HOURS = re.compile(r"hour|h+:mm(?!:)", re.I)


def parse_duration(text: str) -> float | None:
    """In the unit of its last part, which is usually seconds."""
    if (match := _CLOCK.fullmatch(text)) is None:
        return None
    hours, minutes, seconds, fraction = match.groups()
    return float(f"{int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction or 0}")


def spell_duration(seconds: float) -> str:
    whole, micro = divmod(round(Fraction(seconds) * 10**6), 10**6)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{micro:06}".rstrip("0").rstrip(".")


def duration_unit(name: str, texts: Sequence[str], alone: bool) -> str | None:
    """The unit, if the texts are durations; `None` if they may be times of day, or an axis of time.

    `alone` says that the table has no other measurement.
    """
    values = [parse_duration(text) or 0.0 for text in texts]
    steps = [round(later - earlier, 3) for earlier, later in pairwise(values)]
    rising = sum(step < 0 for step in steps) * 10 <= len(steps)
    short = [text.count(":") == 1 for text in texts]
    timed = all(short) and any(not text.replace(":", "").isdigit() for text in texts)
    leads = [int(text.partition(":")[0]) for text in texts]
    unlike_clock = timed or max(leads) > 24 or max(leads) == 0
    if len(steps) > 1 and len(set(steps)) == 1:
        return None
    if alone or _LASTING.search(name) or (unlike_clock and not rising):
        return "min" if all(short) and _IN_HOURS.search(name) else "s"
    return None
