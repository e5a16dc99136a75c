"""Data: several columns together."""

import numpy as np

from gausslab.digits import number, percent
from gausslab.engine.scheduler import Frame
from gausslab.experiments.data.scatter import SCATTER
from gausslab.pages import ellipses, marks
from gausslab.pages.content import Cell, Grid, KeyNumber, Shown, Words
from gausslab.pages.data.shared import EXCLUDED, RESTORE
from gausslab.pages.drawing import Drawing, Grip
from gausslab.pages.heat_map import heat_map
from gausslab.pages.marks import CORRECTED, ML
from gausslab.pages.page import Page, Panel, row, stack

_WIDEST_MAP = 200


def _numbers(frame: Frame) -> list[KeyNumber]:
    scatter = frame[SCATTER]
    fit, names, (i, j) = scatter.report.fit, scatter.report.names, scatter.pair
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
    scatter, share = frame[SCATTER], frame.scenario.share
    fit, pair = scatter.report.fit, scatter.pair
    mean, names = fit.mean[pair] - scatter.origin, [scatter.report.names[i] for i in pair]
    drawing = ellipses.plane(
        names, scatter.origin.tolist(), mean, 2.8 * fit.sd_ml[pair], scatter.points, scatter.excluded_points
    )
    drawing.equal = False
    name = "Rows" if len(scatter.rows) == fit.n else f"{len(scatter.rows):,} of the rows"
    drawing.points(
        name,
        scatter.points,
        marks.point_style(len(scatter.rows)),
        grip=Grip(row=lambda i: int(scatter.rows[i])),
    )
    ellipses.outline(drawing, "ML", mean, fit.covariance_ml[np.ix_(pair, pair)], share, ML)
    ellipses.outline(
        drawing, "Corrected", mean, fit.covariance_unbiased[np.ix_(pair, pair)], share, CORRECTED
    )
    if len(scatter.excluded_rows):
        grip = Grip(row=lambda i: int(scatter.excluded_rows[i]))
        drawing.points("Excluded", scatter.excluded_points, EXCLUDED, grip=grip)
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


def _facts(frame: Frame) -> dict[str, str]:
    scatter = frame[SCATTER]
    fit = scatter.report.fit
    correlation = number(float(fit.correlation[tuple(scatter.pair)]), 3)
    return {
        "n": f"{fit.n:,}",
        "dim": f"{len(fit.mean):,}",
        "correlation": correlation,
        "share": percent(frame.scenario.share),
    }


PAGE = Page(
    id="data-columns",
    title="Columns",
    experiments=(SCATTER,),
    controls={"Data": ("source", "columns", (RESTORE,)), "Scatter": ("across", "up", "share")},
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
    facts=_facts,
    simulates=False,
)
