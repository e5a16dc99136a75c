"""`gausslab fit --follow`: a line for each update of a growing file or a pipe."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gausslab.api import report
from gausslab.cli.output import print_json, print_line
from gausslab.digits import number
from gausslab.errors import InputError
from gausslab.experiments.data.report import Report
from gausslab.tables.reading.live.follower import Follower
from gausslab.tables.reading.live.sources import Pipe, source_at
from gausslab.tables.reading.problems import AmbiguousError
from gausslab.tables.table import ReadOptions, Table

_PAUSE = 0.04  # seconds, in which a fast stream's rows gather into one update
_FEW_LINES = 4096  # bytes; until then, that there is no table goes without saying


def print_updates(
    file: str,
    reading: ReadOptions,
    settings: dict[str, Any],
    as_json: Callable[[Table, Report], object] | None,
) -> None:
    """What prevents a fit is told once, since later rows may mend it. At a pipe's end it is raised."""
    source = source_at(None if file == "-" else Path(file))
    shown: Table | None = None
    told, edition = "", None
    try:
        follower = Follower(source, reading)
        while True:
            if (update := follower.poll()) is None:
                source.wait()
                continue
            table = update.outcome
            try:
                if isinstance(table, InputError):
                    raise table
                if table is not shown:
                    if edition not in (None, update.edition):
                        dropped = ", with no line excluded" if settings.pop("exclude", ()) else ""
                        print_line(
                            f"gausslab: {source.name} was replaced, and is read anew{dropped}.", error=True
                        )
                    _print_update(table, report(table, **settings), as_json)
                    shown, told, edition = table, "", update.edition
            except InputError as error:
                if update.ended:
                    raise
                starting = error is table and update.stamp and update.stamp[1] < _FEW_LINES
                if str(error) != told and (isinstance(error, AmbiguousError) or not starting):
                    told = str(error)
                    print_line(f"gausslab: {told} Still following.", error=True)
            if update.ended:
                break
            time.sleep(_PAUSE)
    finally:
        if isinstance(source, Pipe):
            source.close()
    if isinstance(source, Pipe) and source.failure:
        raise InputError(source.failure)


def _print_update(table: Table, result: Report, as_json: Callable[[Table, Report], object] | None) -> None:
    if as_json:
        print_json(as_json(table, result))
        return
    parts = [
        f"{each.name}: n = {each.fit.n:,}, mean {number(each.fit.mean, 7)}, "
        f"ML variance {number(each.fit.variance_ml, 7)}"
        for each in result.columns
    ]
    if left_out := sum(omission.count for omission in table.omissions):
        parts.append(f"lines or cells left out: {left_out:,}")
    print_line("; ".join(parts))
