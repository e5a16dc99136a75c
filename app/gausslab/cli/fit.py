"""The command that fits a data file."""

from pathlib import Path
from typing import Any

import click

from gausslab.cli.options import as_json, given, settings
from gausslab.cli.output import plain, print_json, print_line, progress_bar, read_standard_input
from gausslab.cli.report_json import document
from gausslab.cli.report_text import print_report
from gausslab.experiments.data.report import READS
from gausslab.scenario.scenario import Scenario
from gausslab.tables.table import ReadOptions

_FLAGS = [name for name in READS if name not in ("data", "columns", "excluded", "group")]


@click.command()
@click.argument("file")
@click.option(
    "--column", "columns", multiple=True, metavar="NAME", help="Fit this column; repeat it for more."
)
@click.option("--group", metavar="NAME", help="Also fit each group of rows that share this column's value.")
@settings({name: name for name in _FLAGS}, Scenario())
@click.option("--sheet", metavar="NAME", help="The workbook's sheet.")
@click.option("--encoding", metavar="NAME", help="Such as utf-8, utf-16 or windows-1252.")
@click.option(
    "--separator", metavar="MARK", help="tab, comma, semicolon, space, none, list, or one character."
)
@click.option("--decimal", metavar="MARK", help="point or comma.")
@click.option("--header", type=int, metavar="LINE", help="The line that holds the names, or 0 for none.")
@click.option("--first-row", type=int, metavar="LINE", help="The first line of data.")
@click.option("--last-row", type=int, metavar="LINE", help="The last line of data.")
@click.option("--transpose/--no-transpose", default=None, help="Each row is a variable, or an observation.")
@click.option(
    "--missing-code",
    multiple=True,
    callback=lambda context, option, codes: " ".join(codes) or None,
    metavar="NUMBER",
    help="A number that stands for a gap; repeat it for more. none keeps codes such as -999.",
)
@as_json
def fit(file: str, as_json: bool, **options: Any) -> None:
    """Fit a Gaussian to each numeric column of FILE (- for standard input)."""
    from gausslab.api import report
    from gausslab.tables.reading.problems import MAX_BYTES
    from gausslab.tables.reading.reader import read_table

    reading = ReadOptions(**{name: options.pop(name) for name in vars(ReadOptions())})
    source, name = (
        (read_standard_input(MAX_BYTES + 1), "Standard input") if file == "-" else (Path(file), None)
    )
    with progress_bar() as progress:
        table = read_table(source, reading, name=name, progress=lambda share: progress(share, 1))
    result = report(table, **given(options))
    if as_json:
        left_out = [plain(omission) | {"message": omission.describe()} for omission in table.omissions]
        print_json(
            document(result) | {"rows": len(table.lines), "read_as": table.options, "left_out": left_out}
        )
        return
    print_line(f"{table.name}: {len(table.lines):,} rows; {table.options.describe()}")
    if table.labels:
        print_line(f"  Read as text: {', '.join(labels.name for labels in table.labels)}")
    for omission in table.omissions:
        print_line(f"  {omission.describe()}")
    print_line()
    print_report(result, options["group"])
