"""Data: groups side by side."""

import math
from functools import partial

import numpy as np

from gausslab.core.intervals import Interval
from gausslab.digits import number, percent, span
from gausslab.engine.scheduler import Frame
from gausslab.experiments.data.column_report import COLUMN_REPORT
from gausslab.experiments.data.groups import GROUPS, Group
from gausslab.experiments.truth import origin_for
from gausslab.pages.content import Cell, Grid, KeyNumber, Shown, Words
from gausslab.pages.data.shared import COLUMN_CONTROLS, HOW, HOW_CONTROLS, facts, notes
from gausslab.pages.drawing import Axis, Drawing, spanning
from gausslab.pages.marks import CORRECTED, ML
from gausslab.pages.page import Page, Panel, row, stack

_MOST_GROUPS, _NOTED = 30, 2


def _mean(group: Group) -> tuple[float, Interval]:
    """With stated uncertainties, the combined one."""
    combined = group.report.combined
    if combined and not group.report.model and not math.isnan(combined.mean):
        return combined.mean, combined.mean_interval
    return group.fit.mean, group.intervals.mean


def _name(frame: Frame) -> str:
    name = frame.scenario.columns[0]
    return f"ln {name}" if frame.scenario.model == "lognormal" else name


def _numbers(frame: Frame) -> list[KeyNumber]:
    groups = frame[GROUPS]
    numbers = [
        KeyNumber(f"Groups by {frame.scenario.group}", f"{len(groups):,}", _name(frame), code="len(groups)")
    ]
    for name, group in list(groups.items())[:3]:
        fit, mean = group.fit, _mean(group)[0]
        sd = f"{'ML' if math.isnan(fit.sd_corrected) else 'corrected'} sd {number(fit.sd, 4)}"
        code = f"groups[{name!r}].{'fit' if mean is fit.mean else 'report.combined'}.mean"
        numbers.append(
            KeyNumber(f"Mean of {name}", number(mean, 5, fit.sd_ml), f"{sd} · N = {fit.n:,}", "ml", code)
        )
    return numbers


def _forest(of_mean: bool, frame: Frame) -> Drawing:
    groups = dict(list(frame[GROUPS].items())[:_MOST_GROUPS])
    fits = [group.fit for group in groups.values() if not group.fit.degenerate]
    origin = (
        origin_for(fits[0].mean, max(np.ptp([f.mean for f in fits]), fits[0].sd_ml))
        if of_mean and fits
        else 0.0
    )
    rows = [
        (_mean(group)[0], np.nan, *_mean(group)[1])
        if of_mean
        else (group.fit.sd_ml, group.fit.sd_corrected, *group.intervals.sd)
        for group in groups.values()
    ]
    ml, corrected, low, high = np.array(rows).reshape(-1, 4).T - origin
    rung = np.arange(len(groups))
    across = Axis(_name(frame), spanning(ml, low, high), origin=origin)
    drawing = Drawing(across, Axis("", (len(groups) - 0.4, -0.6), names=tuple(groups)))
    if len(groups) < len(frame[GROUPS]):
        drawing.title = f"{'Means' if of_mean else 'Standard deviations'} of the first {len(groups)} groups"
    drawing.sticks(
        f"{percent(frame.scenario.level)} interval", (low, rung), (high, rung), CORRECTED.but(dash=())
    )
    if np.isfinite(corrected).any():
        drawing.dots("Corrected", corrected, rung, CORRECTED.but(size=13))
    drawing.dots("Mean" if of_mean else "ML", ml, rung, ML.but(size=9))
    return drawing


def _table(frame: Frame) -> Grid:
    rows: list[list[Cell]] = []
    for name, group in frame[GROUPS].items():
        fit, (mean, interval) = group.fit, _mean(group)
        shown = Shown(fit.n, f"{fit.n:,}"), Shown(mean, number(mean, 5, fit.sd_ml))
        rows.append(
            [name, *shown, span(interval, 3), fit.sd_ml, fit.sd_corrected, span(group.intervals.sd, 3)]
        )
    level = f"{percent(frame.scenario.level)} interval"
    header = (frame.scenario.group, "N", "Mean", level, "ML sd", "Corrected sd", level)
    return Grid(header, rows, column_colours={4: "ml", 5: "corrected"})


def _findings(frame: Frame) -> Words:
    """The worst finding of each group, for a few of them."""
    amiss = {name: group.report for name, group in frame[GROUPS].items() if group.report.findings}
    made = [
        note for name in list(amiss)[:_NOTED] for note in notes(amiss[name].findings[:1], frame, f"{name}: ")
    ]
    rest = "; ".join(f"{name}: {amiss[name].findings[0].kind}" for name in list(amiss)[_NOTED:_MOST_GROUPS])
    none = "" if amiss else "Nothing speaks against independent Gaussian values in any group."
    return Words(f"Also {rest}." if rest else none, notes=tuple(made))


PAGE = Page(
    id="data-groups",
    title="Groups",
    experiments=(GROUPS, COLUMN_REPORT),
    controls={"Data": (*COLUMN_CONTROLS[:-1], "group"), "Intervals": ("level",), HOW: HOW_CONTROLS},
    folded=(HOW,),
    key_numbers=_numbers,
    layout=stack(
        row(
            Panel("Means", partial(_forest, True)),
            Panel("Standard deviations", partial(_forest, False)),
            weight=3,
        ),
        Panel("Each group's own fit", _table, 2),
        Panel("What to know", _findings, 0),
    ),
    facts=facts,
    simulates=False,
)
