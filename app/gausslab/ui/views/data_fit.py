"""Data: one column's fit in pictures, and in numbers."""

import math

import numpy as np

from gausslab.core.normality import SHAPIRO_LIMIT, p_text
from gausslab.digits import NONE, number, percent, span
from gausslab.errors import InputError
from gausslab.experiments.pictures import DISTRIBUTION, Distribution
from gausslab.experiments.report import COLUMN_REPORT
from gausslab.experiments.scheduler import Frame
from gausslab.experiments.selection import table_of
from gausslab.ui.panels.content import Cell, Grid, KeyNumber, Shown, Words
from gausslab.ui.plots.drawing import Axis, Drawing, Grip, spanning, up_to
from gausslab.ui.views import marks
from gausslab.ui.views.marks import CORRECTED, DATA, GUIDE, ML, TRUTH, wash
from gausslab.ui.views.view import Button, Panel, View, row, stack

EXCLUDED = DATA.but(colour="bad", symbol="x", size=8, opacity=0.7)
RESTORE = Button(
    "Restore excluded rows",
    "Click a point to see its row and exclude it. This brings all of them back. The file is never changed.",
    lambda remote, _: remote.edit(lambda scenario: scenario.but(excluded=())),
    lambda frame: bool(frame.scenario.excluded),
)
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


def _numbers(frame: Frame) -> list[KeyNumber]:
    report, scenario = frame[COLUMN_REPORT], frame.scenario
    fit, found, level = report.fit, report.intervals, percent(scenario.level)
    unit = f" ({report.unit})" if report.unit else ""
    small = fit.n <= SHAPIRO_LIMIT
    p = (report.shape.shapiro if small else report.shape.jarque_bera).p
    numbers = [
        KeyNumber(
            f"Values of {report.name}",
            f"{fit.n:,}",
            f"{fit.missing:,} missing · {len(scenario.excluded):,} excluded",
            code="column_report.fit.n",
        ),
        KeyNumber(
            f"Mean{unit}",
            _location(fit.mean, fit.sd_ml).text,
            f"{level}: {span(found.mean, 3)}",
            "ml",
            "column_report.fit.mean",
        ),
        KeyNumber(
            f"Corrected sd{unit}",
            number(fit.sd_corrected),
            f"{level}: {span(found.sd, 3)}",
            "corrected",
            "column_report.fit.sd_corrected",
        ),
        KeyNumber(
            "Is it Gaussian?",
            NONE if math.isnan(p) else p_text(p).replace("e-0", "e-").replace("-", "−"),
            "Shapiro–Wilk" if small else "Jarque–Bera",
            "bad" if p < 0.05 else "ink",
        ),
    ]
    if report.outside:
        fitted, predictive = (percent(share, 3) for share in report.outside)
        detail, code = f"{fitted} if the fit were exact", "100 * column_report.outside[1]"
        numbers.append(KeyNumber("Expected outside limits", predictive, detail, "corrected", code))
    return numbers


def _location(value: float, sd: float) -> Shown:
    return Shown(value, number(value, 6, sd or abs(value) * 1e-16))


def _value_axis(found: Distribution, *cover: float) -> Axis:
    column, reach = found.data.columns[0], 3.2 * found.fit.sd_corrected
    ends = spanning(
        found.edges, found.excluded_values, [found.centre - reach, found.centre + reach, *cover], pad=0.03
    )
    return Axis(column.name + f" ({column.unit})" * bool(column.unit), ends, origin=found.origin)


def _histogram(frame: Frame) -> Drawing:
    found, scenario = frame[DISTRIBUTION], frame.scenario
    fit = found.fit
    limits = [
        each - found.origin for each in (scenario.lower_limit, scenario.upper_limit) if each is not None
    ]
    near = [limit for limit in limits if abs(limit - found.centre) < 20 * fit.sd_ml]
    drawing = Drawing(
        _value_axis(found, *near), Axis("density", up_to(max(found.heights.max(), marks.peak(fit.sd_ml))))
    )
    drawing.bars("Data", found.edges, found.heights, wash(DATA, 0.16))
    for limit in limits:
        drawing.post("Limit", limit, GUIDE.but(colour="bad", width=1.5))
    marks.bell(drawing, "ML (÷ N)", found.centre, fit.sd_ml, ML)
    marks.bell(drawing, "Corrected (÷ N−1)", found.centre, fit.sd_corrected, CORRECTED)
    if len(found.excluded_rows):
        drawing.dots(
            "Excluded",
            found.excluded_values,
            0,
            EXCLUDED,
            grip=Grip(row=lambda i: int(found.excluded_rows[i])),
        )
    drawing.dots(
        "Value",
        found.ordered,
        0,
        marks.point_style(max(fit.n, 41)),
        grip=Grip(row=found.row_of),
        legend=False,
    )
    return drawing


def _quantiles(frame: Frame) -> Drawing:
    found = frame[DISTRIBUTION]
    axis, z = _value_axis(found), found.quantiles
    up = Axis(axis.label, spanning(found.ordered, *found.band), origin=found.origin)
    drawing = Drawing(Axis("standard normal quantile", spanning(z)), up)
    drawing.band(f"{percent(frame.scenario.level)} pointwise", z, *found.band, wash(CORRECTED))
    drawing.line("Corrected fit", z[[0, -1]], found.centre + found.fit.sd_corrected * z[[0, -1]], CORRECTED)
    style = marks.point_style(len(z)).but(size=6 if len(z) <= 200 else 4.5)
    drawing.dots("Value", z, found.ordered, style, grip=Grip(row=found.row_of), legend=False)
    return drawing


def _cumulative(frame: Frame) -> Drawing:
    found = frame[DISTRIBUTION]
    drawing = Drawing(_value_axis(found), Axis("share at or below", (-0.04, 1.04)))
    low, high = drawing.x.span
    steps = np.c_[found.ranks, found.ranks + 1].ravel() / found.fit.n
    drawing.line("Data", np.r_[low, found.ordered.repeat(2), high], np.r_[0, steps, 1], TRUTH)
    x = np.union1d(
        [low, high], (found.centre + found.fit.sd_corrected * np.linspace(-4, 4, 81)).clip(low, high)
    )
    drawing.line("Corrected fit", x, found.fitted_share(x), CORRECTED)
    return drawing


def _verdict(frame: Frame) -> Words:
    report = frame[COLUMN_REPORT]
    return Words(report.fit.note or report.verdict)


def _estimates(frame: Frame) -> Grid:
    fit = frame[COLUMN_REPORT].fit
    rows: list[list[Cell]] = [
        [
            title,
            _location(fit.mean, fit.sd_ml)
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
    found, bounds, sd, content = (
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
        return [_location(value, sd) for value in values]

    rows: list[list[Cell]] = [
        ["The mean", *ends(*found.mean), found.mean_error],
        ["The variance", *found.variance, found.variance_error],
        ["The standard deviation", *found.sd, found.sd_error],
        ["The next observation (prediction)", *ends(*found.prediction), ""],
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


def facts(frame: Frame) -> dict[str, str]:
    report = frame[COLUMN_REPORT]
    return {
        "name": report.name,
        "n": f"{report.fit.n:,}",
        "mean_ml": _location(report.fit.mean, report.fit.sd_ml).text,
        "variance_ml": number(report.fit.variance_ml),
        "variance_unbiased": number(report.fit.variance_unbiased),
        "level": percent(frame.scenario.level),
        "content": percent(frame.scenario.content),
        "mean_interval": span(report.intervals.mean, 3),
        "prediction_interval": span(report.intervals.prediction, 3),
    }


FIT = View(
    id="data-fit",
    title="Fit",
    experiments=(COLUMN_REPORT, DISTRIBUTION),
    controls={"Data": ("source", "column", (RESTORE,)), "Intervals": ("level", "lower_limit", "upper_limit")},
    key_numbers=_numbers,
    layout=stack(
        Panel("Histogram and fitted densities", _histogram),
        row(Panel("Q–Q plot", _quantiles), Panel("Distribution function", _cumulative)),
        Panel("Is it Gaussian?", _verdict, 0),
    ),
    facts=facts,
)
ESTIMATES = View(
    id="data-estimates",
    title="Estimates",
    experiments=(COLUMN_REPORT,),
    controls={
        "Data": ("source", "column", (RESTORE,)),
        "Intervals": ("level", "content", "lower_limit", "upper_limit"),
    },
    key_numbers=_numbers,
    layout=stack(
        Panel("ML and corrected estimates, and the calls that give them", _estimates, 0),
        Panel("Intervals", _intervals, 0),
        Panel("How the file was read", _reading),
    ),
    facts=facts,
)
