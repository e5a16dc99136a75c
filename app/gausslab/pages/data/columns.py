"""Data: several columns together."""

import numpy as np

from gausslab.digits import number, percent, span
from gausslab.engine.scheduler import Frame
from gausslab.experiments.data.scatter import SCATTER
from gausslab.pages import ellipses, marks
from gausslab.pages.content import Cell, Grid, KeyNumber, Note, Offer, Shown, Words
from gausslab.pages.data.shared import EXCLUDED, HOW, RESTORE
from gausslab.pages.drawing import Drawing, Grip
from gausslab.pages.edits import with_columns
from gausslab.pages.heat_map import heat_map
from gausslab.pages.page import Page, Panel, row, stack
from gausslab.scenario.scenario import Scenario

_WIDEST_MAP, _LISTED, _NAMED = 200, 12, 4
_UNTESTED = "Mardia's tests take up to 50 columns of single values, and two more rows than columns."


def _numbers(frame: Frame) -> list[KeyNumber]:
    scatter = frame[SCATTER]
    fit, names, (i, j) = scatter.report.fit, scatter.report.names, scatter.pair
    return [
        KeyNumber("Rows fitted", f"{fit.n:,}", f"{fit.missing:,} left out", code="scatter.report.fit.n"),
        KeyNumber(
            "Correlation",
            number(float(fit.correlation[i, j]), 4),
            f"{names[i]} with {names[j]}",
            code=f"scatter.report.fit.correlation[{i}, {j}]",
        ),
        KeyNumber(
            "ML covariance",
            number(float(fit.covariance_ml[i, j])),
            ""
            if np.isnan(fit.covariance_unbiased[i, j])
            else f"corrected {number(float(fit.covariance_unbiased[i, j]))}",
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
    drawing = ellipses.plane(names, scatter.origin.tolist(), mean, 2.8 * fit.sd_ml[pair], scatter.points)
    drawing.equal = False
    name = "Rows" if len(scatter.rows) == fit.n else f"{len(scatter.rows):,} of the rows"
    drawing.points(
        name,
        scatter.points,
        marks.point_style(len(scatter.rows)),
        grip=Grip(row=lambda i: int(scatter.rows[i])),
    )
    ml, corrected = (each[np.ix_(pair, pair)] for each in (fit.covariance_ml, fit.covariance_unbiased))
    ellipses.fitted_outlines(drawing, mean, ml, corrected, share)
    if len(scatter.excluded_rows):
        grip = Grip(row=lambda i: int(scatter.excluded_rows[i]))
        drawing.points("Excluded", scatter.excluded_points, EXCLUDED, grip=grip, pinned=True)
    return drawing


def _correlations(frame: Frame) -> Drawing:
    matrix = frame[SCATTER].report.fit.correlation
    title = "Correlations" if len(matrix) <= _WIDEST_MAP else f"Correlations of the first {_WIDEST_MAP}"
    names = frame[SCATTER].report.names
    return heat_map(title, matrix[:_WIDEST_MAP, :_WIDEST_MAP], 1.0, names if len(names) <= _LISTED else ())


def _columns(frame: Frame) -> Grid:
    report = frame[SCATTER].report
    columns = zip(
        report.names, report.fit.mean.tolist(), report.mean_interval, report.fit.sd_ml.tolist(), strict=True
    )
    rows: list[list[Cell]] = [
        [f"{place}  {name}", Shown(mean, number(mean, 3, sd)), span((low, high), 2), Shown(sd, number(sd, 4))]
        for place, (name, mean, (low, high), sd) in enumerate(columns, 1)
    ]
    header = ["Column", "Mean", f"{percent(frame.scenario.level)} interval", "ML sd"]
    if len(rows) <= _WIDEST_MAP:
        header += [f"{'' if place else 'ML covariance with '}{place + 1}" for place in range(len(rows))]
        for cells, covariances in zip(rows, report.fit.covariance_ml.tolist(), strict=True):
            cells += [Shown(value, number(value, 4)) for value in covariances]
    return Grid(header, rows)


def _findings(frame: Frame) -> Words:
    scatter = frame[SCATTER]
    amiss = [column for column in scatter.columns if column.findings]
    named = "; ".join(f"{each.name}: {', '.join(f.kind for f in each.findings)}" for each in amiss[:_NAMED])
    more = f"; and {len(amiss) - _NAMED:,} more" if len(amiss) > _NAMED else ""
    made = []
    if amiss:
        name = amiss[0].name

        def look(scenario: Scenario) -> Scenario:
            return with_columns(scenario, [name, *scenario.columns]).but(view="data-fit")

        made.append(Note(f"{named}{more}.", (Offer("See the first", f"Open Data: Fit on {name}.", look),)))
    verdict = scatter.report.verdict or ("" if scatter.report.fit.note else _UNTESTED)
    return Words(f"{scatter.report.fit.note} {verdict}".strip(), notes=tuple(made))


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
    controls={
        "Data": ("source", "columns", "detection_limit", "total", (RESTORE,)),
        "Scatter": ("across", "up", "share"),
        HOW: ("level", "complete_rows", "independent", "drop_bounds", "count"),
    },
    folded=(HOW,),
    key_numbers=_numbers,
    layout=stack(
        row(
            Panel("Two columns, with the fitted ellipses", _scatter, 3),
            Panel("Correlations", _correlations, 2),
            weight=2,
        ),
        Panel("The joint fit", _columns),
        Panel("What to know", _findings, 0),
    ),
    facts=_facts,
    simulates=False,
)
