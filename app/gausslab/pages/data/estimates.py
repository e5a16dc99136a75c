"""Data: one column's estimates and intervals in full, and how its file was read."""

from gausslab.digits import number, percent
from gausslab.engine.scheduler import Frame
from gausslab.errors import InputError
from gausslab.experiments.data.report import COLUMN_REPORT
from gausslab.experiments.data.selection import table_of
from gausslab.pages.content import Cell, Grid, Shown
from gausslab.pages.data.shared import RESTORE, column_numbers, facts, location
from gausslab.pages.page import Page, Panel, stack

_CALLS = (  # numpy, pandas, R, Excel
    ("Mean", "mean", "ink", ("np.mean(x)", "x.mean()", "mean(x)", "AVERAGE(x)")),
    ("ML variance", "variance_ml", "ml", ("np.var(x)", "x.var(ddof=0)", "mean((x-mean(x))^2)", "VAR.P(x)")),
    (
        "Corrected variance",
        "variance_unbiased",
        "corrected",
        ("np.var(x, ddof=1)", "x.var()", "var(x)", "VAR.S(x)"),
    ),
    ("ML sd", "sd_ml", "ml", ("np.std(x)", "x.std(ddof=0)", "sqrt(mean((x-mean(x))^2))", "STDEV.P(x)")),
    ("Corrected sd", "sd_corrected", "corrected", ("np.std(x, ddof=1)", "x.std()", "sd(x)", "STDEV.S(x)")),
)


def _estimates(frame: Frame) -> Grid:
    fit = frame[COLUMN_REPORT].fit
    rows: list[list[Cell]] = [
        [
            title,
            location(fit.mean, fit.sd_ml)
            if name == "mean"
            else Shown(value := getattr(fit, name), number(value, 8)),
            *calls,
        ]
        for title, name, _, calls in _CALLS
    ]
    header = ("Estimate", "Value", "numpy", "pandas", "R", "Excel")
    colours = [colour for _, _, colour, _ in _CALLS]
    return Grid(
        header,
        rows,
        warning=fit.note,
        row_colours=colours,
        column_colours=dict.fromkeys(range(2, 6), "muted"),
    )


def _intervals(frame: Frame) -> Grid:
    report, scenario = frame[COLUMN_REPORT], frame.scenario
    intervals, bounds, sd, content = (
        report.intervals,
        report.tolerance,
        report.fit.sd_ml,
        percent(scenario.content),
    )

    if report.fit.degenerate:
        raise InputError(
            "Values without spread say nothing of how far the next might fall, so there are no intervals."
        )

    def ends(*values: float) -> list[Cell]:
        return [location(value, sd) for value in values]

    rows: list[list[Cell]] = [
        ["The mean", *ends(*intervals.mean), intervals.mean_error],
        ["The variance", *intervals.variance, intervals.variance_error],
        ["The standard deviation", *intervals.sd, intervals.sd_error],
        ["The next observation (prediction)", *ends(*intervals.prediction), ""],
        [f"{content} of all values (tolerance)", *ends(*bounds.two_sided), ""],
        [f"{content} of all values (each bound on its own)", *ends(bounds.lower, bounds.upper), ""],
    ]
    title = f"Exact {percent(scenario.level)} intervals, if the values are independent and Gaussian"
    return Grid(("What it holds", "From", "To", "Standard error"), rows, title)


def _reading(frame: Frame) -> Grid:
    table = table_of(frame.scenario)
    lines = [f"{table.name}: {len(table.lines):,} rows; {table.options.describe()}"]
    lines += [omission.describe() for omission in table.omissions]
    if frame.scenario.excluded:
        lines.append(
            "Excluded by you: lines " + ", ".join(map(str, table.lines[list(frame.scenario.excluded[:40])]))
        )
    return Grid(("",), [[line] for line in lines])


PAGE = Page(
    id="data-estimates",
    title="Estimates",
    experiments=(COLUMN_REPORT,),
    controls={
        "Data": ("source", "column", (RESTORE,)),
        "Intervals": ("level", "content", "lower_limit", "upper_limit"),
    },
    key_numbers=column_numbers,
    layout=stack(
        Panel("ML and corrected estimates, and the calls that give them", _estimates, 0),
        Panel("Intervals", _intervals, 0),
        Panel("How the file was read", _reading),
    ),
    facts=facts,
    simulates=False,
)
