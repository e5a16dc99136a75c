"""The .gausslab file: a zip of versioned JSON, with any data as .npy."""

import json
import tokenize
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gausslab.core.observations import Observations
from gausslab.errors import InputError
from gausslab.files import SCENARIO, replacing
from gausslab.scenario.clocks import Clock
from gausslab.scenario.parameters import Count, Name
from gausslab.scenario.scenario import PARAMETERS, Scenario
from gausslab.tables.table import Column, Labels, Omission, ReadOptions, Table
from gausslab.version import __version__

SUFFIX = ".gausslab"
FORMAT = 2
_PARTS = ("high", "count", "uncertainty")  # of a column's observations, beside their low ends
# Format 1 fitted each column alone as it stood, and several on their complete rows.
_AS_IN_FORMAT_1 = dict.fromkeys(("count", "uncertainty", "qualifier", "upper_end"), "none") | {
    "complete_rows": True
}
_MANIFEST = "scenario.json"
_MAX_MANIFEST, _MAX_DATA = 200 * 10**6, 16 * 10**9  # bytes, unpacked
_TEXT, _NUMBER = Name("A name", ""), Count("A count", "", 0, 2**63)
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),  # to the archive
    *(SyntaxError, tokenize.TokenError),  # to an array's header
    *(LookupError, TypeError, ValueError),  # to the manifest
)


@dataclass(frozen=True)
class Saved:
    scenario: Scenario
    paused_at: Mapping[str, int] | None = None  # by clock; a clock left out is at its end
    numpy_version: str = field(default=np.__version__)  # a seed promises the same draws only within one


def save(saved: Saved, path: Path) -> None:
    """Every setting is written, so a later change of a default cannot change what the file shows."""
    scenario, table = saved.scenario, saved.scenario.data
    manifest = {
        "format": FORMAT,
        "gausslab": __version__,
        "numpy": saved.numpy_version,
        "settings": {name: getattr(scenario, name) for name in PARAMETERS},
        "paused_at": saved.paused_at,
        "data": table and _describe(table),
    }
    with replacing(path, SCENARIO) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest, indent=1, allow_nan=False), zipfile.ZIP_DEFLATED)
        for name, values in _arrays(table).items() if table else ():
            with archive.open(name, "w", force_zip64=True) as member:
                np.save(member, values, allow_pickle=False)


def load(path: Path) -> Saved:
    try:
        with zipfile.ZipFile(path) as archive:
            return _load(archive)
    except InputError as error:
        raise InputError(f"Cannot open {path.name}. {error}") from None
    except OSError as error:
        raise InputError(f"Cannot open {path.name}: {(error.strerror or 'it is damaged').lower()}.") from None
    except _DAMAGE:
        raise InputError(f"Cannot open {path.name}: it is damaged, or is not a GaussLab scenario.") from None


def _load(archive: zipfile.ZipFile) -> Saved:
    if any(each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for each in archive.filelist):
        raise ValueError
    unpacked = sum(each.file_size for each in archive.filelist)
    if archive.getinfo(_MANIFEST).file_size > _MAX_MANIFEST or unpacked > _MAX_DATA:
        raise InputError("It unpacks to more than a scenario can hold.")
    manifest = json.loads(archive.read(_MANIFEST))
    if Count("Its format", "", 1, 2**31).checked(manifest["format"]) > FORMAT:
        raise InputError(
            f"A newer GaussLab saved it, in format {manifest['format']}. Update GaussLab to open it."
        )
    table = None if manifest["data"] is None else _table(manifest["data"], archive)
    paused = manifest["paused_at"]
    if paused is not None:
        paused = {clock.value: _NUMBER.checked(paused[clock]) for clock in Clock if clock in paused}
    earlier = _AS_IN_FORMAT_1 if manifest["format"] == 1 and table else {}
    return Saved(
        Scenario().but(**earlier | manifest["settings"], data=table), paused, _TEXT.checked(manifest["numpy"])
    )


def _describe(table: Table) -> dict[str, object]:
    return {
        "name": table.name,
        "columns": [
            {"name": column.name, "unit": column.unit, "parts": _parts(column), "limits": column.limits}
            for column in table.columns
        ],
        "labels": [{"name": labels.name, "levels": labels.levels} for labels in table.labels],
        "omissions": [asdict(omission) for omission in table.omissions],
        "options": asdict(table.options),
        "order": table.order,
    }


def _parts(column: Column) -> list[str]:
    return [part for part in _PARTS if getattr(column.observations, part) is not None]


def _arrays(table: Table) -> dict[str, NDArray[Any]]:
    arrays: dict[str, NDArray[Any]] = {"lines.npy": table.lines}
    for index, column in enumerate(table.columns):
        arrays[f"column{index}.npy"] = column.observations.low
        arrays |= {f"{part}{index}.npy": getattr(column.observations, part) for part in _parts(column)}
    return arrays | {f"labels{index}.npy": labels.codes for index, labels in enumerate(table.labels)}


def _table(described: Mapping[str, Any], archive: zipfile.ZipFile) -> Table:
    text = _TEXT.checked
    lines = _array(archive, "lines.npy", np.int32)
    columns = tuple(
        Column(
            text(column["name"]),
            _observations(archive, index, column.get("parts", [])),
            text(column["unit"]),
            _limits(*column.get("limits", (None, None))),
        )
        for index, column in enumerate(described["columns"])
    )
    labels = tuple(
        Labels(
            text(each["name"]),
            _array(archive, f"labels{index}.npy", np.int32),
            tuple(map(text, each["levels"])),
        )
        for index, each in enumerate(described["labels"])
    )
    names = [column.name for column in columns] + [each.name for each in labels]
    sound = all(len(column.observations) == len(lines) for column in columns)
    sound &= all(
        len(t.codes) == len(lines) and ((t.codes >= -1) & (t.codes < len(t.levels))).all() for t in labels
    )
    if not (sound and columns and len(set(names)) == len(names)):
        raise ValueError
    omissions = tuple(
        Omission(
            reason=text(each["reason"]),
            count=_NUMBER.checked(each["count"]),
            lines=tuple(map(_NUMBER.checked, each["lines"])),
            column=None if each["column"] is None else text(each["column"]),
            examples=tuple(map(text, each["examples"])),
        )
        for each in described["omissions"]
    )
    options: dict[str, Any] = {
        name: (_NUMBER if name in ("header", "first_row", "last_row") else _TEXT).checked(value)
        for name, value in dict(described["options"]).items()
        if value is not None and name != "transpose"
    }
    options["transpose"] = {None: None, True: True, False: False}[dict(described["options"]).get("transpose")]
    order = tuple(described.get("order", ()))
    if order and sorted(order) != sorted(names):
        raise ValueError
    return Table(
        text(described["name"]), columns, lines, labels, omissions, ReadOptions(**options), order=order
    )


def _limits(lower: float | None, upper: float | None) -> tuple[float | None, float | None]:
    if not all(
        limit is None or (isinstance(limit, float) and np.isfinite(limit)) for limit in (lower, upper)
    ):
        raise ValueError
    return lower, upper


def _observations(archive: zipfile.ZipFile, index: int, parts: list[str]) -> Observations:
    low = _array(archive, f"column{index}.npy", np.float64)
    stored = Observations(low, **{part: _array(archive, f"{part}{index}.npy", np.float64) for part in parts})
    # A non-detect whose limit is not known has no high end, which elsewhere would be refused.
    high = None if stored.high is None else np.where(np.isneginf(low) & np.isnan(stored.high), 0, stored.high)
    try:
        replace(stored, high=high).checked()
    except InputError:
        raise ValueError from None
    return stored


def _array(archive: zipfile.ZipFile, name: str, kind: type[np.generic]) -> NDArray[Any]:
    """Checks the header first, so that a damaged one cannot ask for more memory than the file holds."""
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        room = archive.getinfo(name).file_size - member.tell()
        if dtype.type is not kind or shape != (room / dtype.itemsize,):
            raise ValueError
    with archive.open(name) as member:
        return np.asarray(np.lib.format.read_array(member, allow_pickle=False), kind)
