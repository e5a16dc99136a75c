"""The command that fits a data file."""

import sys
from pathlib import Path
from typing import Any

import click

from gausslab.cli.options import as_json, given, settings
from gausslab.cli.output import plain, print_json, print_line, print_table, progress_bar
from gausslab.digits import number, percent, span
from gausslab.experiments.data.report import INTERVALS, ColumnReport, JointReport, Report
from gausslab.scenario.scenario import Scenario
from gausslab.tables.table import ReadOptions

_WIDEST_MATRIX = 12  # a larger one is unreadable as text, and is in the JSON


@click.command()
@click.argument("file")
@click.option(
    "--column", "columns", multiple=True, metavar="NAME", help="Fit this column; repeat it for more."
)
@click.option("--group", metavar="NAME", help="Also fit each group of rows that share this column's value.")
@settings({name: name for name in INTERVALS}, Scenario())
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
        (sys.stdin.buffer.read(MAX_BYTES + 1), "Standard input") if file == "-" else (Path(file), None)
    )
    with progress_bar() as progress:
        table = read_table(source, reading, name=name, progress=lambda share: progress(share, 1))
    result = report(table, **given(options))
    if as_json:
        left_out = [plain(omission) | {"message": omission.describe()} for omission in table.omissions]
        print_json(
            _document(result) | {"rows": len(table.lines), "read_as": table.options, "left_out": left_out}
        )
        return
    print_line(f"{table.name}: {len(table.lines):,} rows; {table.options.describe()}")
    if table.labels:
        print_line(f"  Read as text: {', '.join(labels.name for labels in table.labels)}")
    for omission in table.omissions:
        print_line(f"  {omission.describe()}")
    print_line()
    for group, part in {"": result, **result.groups}.items():
        suffix = f" where {options['group']} is {group}" if part is not result else ""
        for column in part.columns:
            _print_column(column, suffix, result)
        if len(part.columns) > 1:
            _print_joint(part.joint, suffix)


def _document(result: Report) -> dict[str, object]:
    joint = result.joint
    mardia = {"mardia": plain(joint.mardia) | {"n": joint.mardia_rows}}
    document: dict[str, object] = {
        "columns": [_column(column) for column in result.columns],
        "joint": {"columns": joint.names} | vars(joint.fit) | mardia,
        "level": result.level,
    }
    if result.groups:
        document["groups"] = [{"name": name} | _document(part) for name, part in result.groups.items()]
    return document


def _column(column: ColumnReport) -> dict[str, object]:
    found = column.intervals
    return {
        "name": column.name,
        "unit": column.unit,
        **vars(column.fit),
        "degenerate": column.fit.degenerate,
        "mean_standard_error": found.mean_error,
        "variance_standard_error": found.variance_error,
        "sd_standard_error": found.sd_error,
        "mean_interval": found.mean,
        "variance_interval": found.variance,
        "sd_interval": found.sd,
        "prediction_interval": found.prediction,
        "tolerance_interval": column.tolerance.two_sided,
        "tolerance_bounds": (column.tolerance.lower, column.tolerance.upper),
        "share_outside": column.outside and dict(zip(("fitted", "predictive"), column.outside, strict=True)),
        **vars(column.shape),
        "verdict": column.verdict,
    }


def _print_column(column: ColumnReport, suffix: str, result: Report) -> None:
    fit, found = column.fit, column.intervals
    mean = number(fit.mean, 6, fit.sd_ml or abs(fit.mean) * 1e-16)
    rows = [
        ["Mean", mean, mean, span(found.mean)],
        ["Variance", number(fit.variance_ml), number(fit.variance_unbiased), span(found.variance)],
        ["Standard deviation", number(fit.sd_ml), number(fit.sd_corrected), span(found.sd)],
        ["Log-likelihood", number(fit.log_likelihood, 8), "", ""],
        ["Next observation", "", "", span(found.prediction)],
        [f"{percent(result.content)} of all values", "", "", span(column.tolerance.two_sided)],
    ]
    if column.outside:
        rows.append(
            [
                "Outside the limits",
                percent(column.outside[0]),
                f"{percent(column.outside[1])} (predictive)",
                "",
            ]
        )
    unit = f" ({column.unit})" if column.unit else ""
    title = f"{column.name}{unit}{suffix}: N = {fit.n:,}" + (
        f", {fit.missing:,} missing" if fit.missing else ""
    )
    print_table(title, ["", "ML (÷ N)", "Corrected (÷ N−1)", f"{percent(result.level)} interval"], rows)
    print_line(f"  {fit.note or column.verdict}")
    print_line()


def _print_joint(joint: JointReport, suffix: str) -> None:
    fit = joint.fit
    title = f"Together{suffix}: {fit.n:,} complete rows, rank {fit.rank}"
    title += f", log-likelihood {number(fit.log_likelihood, 8)}"
    if fit.n and len(joint.names) <= _WIDEST_MATRIX:
        rows = (
            [name, *map(number, row)]
            for name, row in zip(joint.names, fit.covariance_ml.tolist(), strict=True)
        )
        print_table(title, ["ML covariance", *joint.names], rows)
    else:
        print_line(title)
    for line in filter(None, [fit.note, joint.verdict]):
        print_line(f"  {line}")
    print_line()
