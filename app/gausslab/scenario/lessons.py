"""Lessons: plain text files with a scenario in TOML between two `+++` lines, and Markdown after it."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from gausslab.assets import resource
from gausslab.errors import InputError
from gausslab.scenario import storage
from gausslab.scenario.parameters import Name, Switch
from gausslab.scenario.scenario import Scenario
from gausslab.tables.examples import read_example
from gausslab.tables.measurements import measurement_columns

SUFFIX = ".md"
_MAX_BYTES = 10**6
_PARTS = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$(.*)", re.S | re.M)
_KEYS = ("title", "example", "scenario", "paused", "settings")


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    title: str
    text: str
    header: dict[str, Any]

    @property
    def id(self) -> str:
        """The file's name without the number that orders it."""
        return re.sub(r"^\d+-", "", self.path.stem)

    @property
    def data_path(self) -> Path:
        """Where the lesson's data, if it has any, come from."""
        if "example" in self.header:
            return resource("examples", f"{self.header['example']}.csv")
        return self.path.parent / str(self.header.get("scenario", ""))

    def scenario(self) -> Scenario:
        """`settings`, on top of the saved `scenario` beside the lesson or a bundled `example`, if any."""
        try:
            base, header = Scenario(), self.header
            if "scenario" in header:
                base = storage.load(self.path.parent / header["scenario"]).scenario
            if "example" in header:
                table = read_example(header["example"])
                base = base.but(data=table, columns=measurement_columns(table))
            return base.but(**header.get("settings", {}))
        except InputError as error:
            raise InputError(f"Cannot open the lesson {self.path.name}. {error}") from None


def read_lesson(path: Path) -> Lesson:
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise InputError("It is larger than 1 MB.")
        parts = _PARTS.fullmatch(path.read_text(encoding="utf-8-sig"))
        if not parts:
            raise InputError("It must begin with its title and settings between two lines of +++.")
        header = tomllib.loads("\n" + parts[1])  # so that an error's line number is the file's
        if unknown := sorted(header.keys() - set(_KEYS)):
            raise InputError(
                f"It has the key {unknown[0]!r}; those before [settings] can be {', '.join(_KEYS[:-1])}."
            )
        for key in ("title", *header.keys() & {"example", "scenario"}):
            Name(f"Its {key}", "").checked(header.get(key))
        Switch("Its key paused", "").checked(header.get("paused", False))
        if not isinstance(header.get("settings", {}), dict):
            raise InputError("Its settings must follow a line that reads [settings].")
        return Lesson(path, header["title"], parts[2].strip(), header)
    except UnicodeDecodeError:
        reason = "Save it as UTF-8 text."
    except OSError as error:
        reason = f"{error.strerror}."
    except (InputError, tomllib.TOMLDecodeError) as error:
        reason = str(error)
    raise InputError(f"Cannot open the lesson {path.name}. {reason}")


@cache
def lessons() -> tuple[Lesson, ...]:
    """The bundled ones, in teaching order."""
    return tuple(map(read_lesson, sorted(resource("lessons").glob(f"*{SUFFIX}"))))
