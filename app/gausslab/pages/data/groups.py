"""Data: groups side by side."""

from functools import partial

import numpy as np

from gausslab.digits import number, percent, span
from gausslab.engine.scheduler import Frame
from gausslab.experiments.data.report import COLUMN_REPORT, GROUPS
from gausslab.experiments.truth import origin_for
from gausslab.pages.content import Cell, Grid, KeyNumber, Shown
from gausslab.pages.data.shared import facts
from gausslab.pages.drawing import Axis, Drawing, spanning
from gausslab.pages.marks import CORRECTED, ML
from gausslab.pages.page import Page, Panel, row, stack

_MOST_GROUPS = 30


def _numbers(frame: Frame) -> list[KeyNumber]:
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
        (fit.mean, fit.mean, *intervals.mean) if of_mean else (fit.sd_ml, fit.sd_corrected, *intervals.sd)
        for fit, intervals in groups.values()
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
            span(intervals.mean, 3),
            fit.sd_ml,
            fit.sd_corrected,
            span(intervals.sd, 3),
        ]
        for name, (fit, intervals) in frame[GROUPS].items()
    ]
    interval = f"{percent(frame.scenario.level)} interval"
    header = (frame.scenario.group, "N", "Mean", interval, "ML sd", "Corrected sd", interval)
    return Grid(header, rows, column_colours={4: "ml", 5: "corrected"})


PAGE = Page(
    id="data-groups",
    title="Groups",
    experiments=(GROUPS, COLUMN_REPORT),
    controls={"Data": ("source", "column", "group"), "Intervals": ("level",)},
    key_numbers=_numbers,
    layout=stack(
        row(
            Panel("Means", partial(_forest, True)),
            Panel("Standard deviations", partial(_forest, False)),
            weight=3,
        ),
        Panel("Each group's own fit", _group_table, 2),
    ),
    facts=facts,
    simulates=False,
)
