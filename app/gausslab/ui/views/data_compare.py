"""Data: several columns together, and groups side by side."""

from functools import partial

import numpy as np

from gausslab.digits import number, percent, span
from gausslab.experiments.pictures import SCATTER
from gausslab.experiments.report import COLUMN_REPORT, GROUPS
from gausslab.experiments.scheduler import Frame
from gausslab.experiments.truth import origin_for
from gausslab.ui.panels.content import Cell, Grid, KeyNumber, Shown, Words
from gausslab.ui.plots.drawing import Axis, Drawing, Grip, spanning
from gausslab.ui.views import data_fit, ellipses, marks
from gausslab.ui.views.marks import CORRECTED, ML
from gausslab.ui.views.multivariate_sample import heat_map
from gausslab.ui.views.view import Panel, View, row, stack

_WIDEST_MAP, _MOST_GROUPS = 200, 30


def _numbers(frame: Frame) -> list[KeyNumber]:
    found = frame[SCATTER]
    fit, names, (i, j) = found.report.fit, found.report.names, found.pair
    return [
        KeyNumber("Complete rows", f"{fit.n:,}", f"{fit.missing:,} incomplete", code="scatter.report.fit.n"),
        KeyNumber(
            "Correlation",
            number(float(fit.correlation[i, j]), 4),
            f"{names[i]} with {names[j]}",
            code=f"scatter.report.fit.correlation[{i}, {j}]",
        ),
        KeyNumber(
            "ML covariance",
            number(float(fit.covariance_ml[i, j])),
            f"corrected {number(float(fit.covariance_unbiased[i, j]))}",
            "ml",
            f"scatter.report.fit.covariance_ml[{i}, {j}]",
        ),
        KeyNumber(
            "Maximum log-likelihood",
            number(fit.log_likelihood, 7),
            f"rank {fit.rank:,} of {len(names):,}",
            "ml",
            "scatter.report.fit.log_likelihood",
        ),
    ]


def _scatter(frame: Frame) -> Drawing:
    found, share = frame[SCATTER], frame.scenario.share
    fit, pair = found.report.fit, found.pair
    mean, names = fit.mean[pair] - found.origin, [found.report.names[i] for i in pair]
    drawing = ellipses.plane(
        names, found.origin.tolist(), mean, 2.8 * fit.sd_ml[pair], found.points, found.excluded_points
    )
    drawing.equal = False
    name = "Rows" if len(found.rows) == fit.n else f"{len(found.rows):,} of the rows"
    drawing.points(
        name, found.points, marks.point_style(len(found.rows)), grip=Grip(row=lambda i: int(found.rows[i]))
    )
    ellipses.outline(drawing, "ML", mean, fit.covariance_ml[np.ix_(pair, pair)], share, ML)
    ellipses.outline(
        drawing, "Corrected", mean, fit.covariance_unbiased[np.ix_(pair, pair)], share, CORRECTED
    )
    if len(found.excluded_rows):
        grip = Grip(row=lambda i: int(found.excluded_rows[i]))
        drawing.points("Excluded", found.excluded_points, data_fit.EXCLUDED, grip=grip)
    return drawing


def _correlations(frame: Frame) -> Drawing:
    matrix = frame[SCATTER].report.fit.correlation
    title = "Correlations" if len(matrix) <= _WIDEST_MAP else f"Correlations of the first {_WIDEST_MAP}"
    return heat_map(title, matrix[:_WIDEST_MAP, :_WIDEST_MAP], 1.0)


def _columns(frame: Frame) -> Grid:
    report = frame[SCATTER].report
    fit = report.fit
    rows: list[list[Cell]] = [
        [f"{index + 1}  {name}", Shown(mean, number(mean, 4, sd)), Shown(sd, number(sd, 4))]
        for index, (name, mean, sd) in enumerate(
            zip(report.names, fit.mean.tolist(), fit.sd_ml.tolist(), strict=True)
        )
    ]
    return Grid(("Column", "Mean", "ML sd"), rows)


def _verdict(frame: Frame) -> Words:
    report = frame[SCATTER].report
    return Words(
        report.fit.note
        or report.verdict
        or "Mardia's tests take up to 50 columns, and two more rows than columns."
    )


def _group_numbers(frame: Frame) -> list[KeyNumber]:
    groups = frame[GROUPS]
    numbers = [
        KeyNumber(
            f"Groups by {frame.scenario.group}",
            f"{len(groups):,}",
            frame.scenario.columns[0],
            code="len(groups)",
        )
    ]
    return numbers + [
        KeyNumber(
            f"Mean of {name}",
            number(fit.mean, 5, fit.sd_ml),
            f"corrected sd {number(fit.sd_corrected, 4)} · N = {fit.n:,}",
            "ml",
            f"groups[{name!r}][0].mean",
        )
        for name, (fit, _) in list(groups.items())[:3]
    ]


def _forest(of_mean: bool, frame: Frame) -> Drawing:
    groups, whole = dict(list(frame[GROUPS].items())[:_MOST_GROUPS]), frame[COLUMN_REPORT].fit
    origin = origin_for(whole.mean, whole.sd_ml) if of_mean else 0.0
    rows = [
        (fit.mean, fit.mean, *found.mean) if of_mean else (fit.sd_ml, fit.sd_corrected, *found.sd)
        for fit, found in groups.values()
    ]
    ml, corrected, low, high = np.array(rows).reshape(-1, 4).T - origin
    rung = np.arange(len(groups))
    across = Axis(frame.scenario.columns[0], spanning(ml, low, high), origin=origin)
    drawing = Drawing(across, Axis("", (len(groups) - 0.4, -0.6), names=tuple(groups)))
    if len(groups) < len(frame[GROUPS]):
        drawing.title = f"{'Means' if of_mean else 'Standard deviations'} of the first {len(groups)} groups"
    drawing.sticks(
        f"{percent(frame.scenario.level)} interval", (low, rung), (high, rung), CORRECTED.but(dash=())
    )
    if not of_mean:
        drawing.dots("Corrected", corrected, rung, CORRECTED.but(size=13))
    drawing.dots("Mean" if of_mean else "ML", ml, rung, ML.but(size=9))
    return drawing


def _group_table(frame: Frame) -> Grid:
    rows: list[list[Cell]] = [
        [
            name,
            Shown(fit.n, f"{fit.n:,}"),
            Shown(fit.mean, number(fit.mean, 5, fit.sd_ml)),
            span(found.mean, 3),
            fit.sd_ml,
            fit.sd_corrected,
            span(found.sd, 3),
        ]
        for name, (fit, found) in frame[GROUPS].items()
    ]
    interval = f"{percent(frame.scenario.level)} interval"
    header = (frame.scenario.group, "N", "Mean", interval, "ML sd", "Corrected sd", interval)
    return Grid(header, rows, column_colours={4: "ml", 5: "corrected"})


def _column_facts(frame: Frame) -> dict[str, str]:
    found = frame[SCATTER]
    fit = found.report.fit
    correlation = number(float(fit.correlation[tuple(found.pair)]), 3)
    return {
        "n": f"{fit.n:,}",
        "dim": f"{len(fit.mean):,}",
        "correlation": correlation,
        "share": percent(frame.scenario.share),
    }


COLUMNS = View(
    id="data-columns",
    title="Columns",
    experiments=(SCATTER,),
    controls={"Data": ("source", "columns", (data_fit.RESTORE,)), "Scatter": ("across", "up", "share")},
    key_numbers=_numbers,
    layout=stack(
        row(
            Panel("Two columns, with the fitted ellipses", _scatter, 3),
            stack(
                Panel("Correlations", _correlations, 3), Panel("On the complete rows", _columns, 2), weight=2
            ),
        ),
        Panel("Is it Gaussian?", _verdict, 0),
    ),
    facts=_column_facts,
)
GROUPED = View(
    id="data-groups",
    title="Groups",
    experiments=(GROUPS, COLUMN_REPORT),
    controls={"Data": ("source", "column", "group"), "Intervals": ("level",)},
    key_numbers=_group_numbers,
    layout=stack(
        row(
            Panel("Means", partial(_forest, True)),
            Panel("Standard deviations", partial(_forest, False)),
            weight=3,
        ),
        Panel("Each group's own fit", _group_table, 2),
    ),
    facts=data_fit.facts,
)
