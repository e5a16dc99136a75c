"""Data: one column beside its fitted Gaussian."""

import numpy as np

from gausslab.digits import percent
from gausslab.engine.scheduler import Frame
from gausslab.experiments.data.distribution import DISTRIBUTION, Distribution
from gausslab.experiments.data.report import COLUMN_REPORT
from gausslab.pages import marks
from gausslab.pages.content import Words
from gausslab.pages.data.shared import EXCLUDED, RESTORE, column_numbers, facts
from gausslab.pages.drawing import Axis, Drawing, Grip, spanning, up_to
from gausslab.pages.marks import CORRECTED, DATA, GUIDE, TRUTH, wash
from gausslab.pages.page import Page, Panel, row, stack


def _value_axis(distribution: Distribution, *cover: float) -> Axis:
    column, reach = distribution.data.columns[0], 3.2 * distribution.fit.sd_corrected
    ends = spanning(
        distribution.edges,
        distribution.excluded_values,
        [distribution.centre - reach, distribution.centre + reach, *cover],
        pad=0.03,
    )
    return Axis(
        f"{column.name} ({column.unit})" if column.unit else column.name, ends, origin=distribution.origin
    )


def _histogram(frame: Frame) -> Drawing:
    distribution, scenario = frame[DISTRIBUTION], frame.scenario
    fit = distribution.fit
    limits = [
        each - distribution.origin
        for each in (scenario.lower_limit, scenario.upper_limit)
        if each is not None
    ]
    near = [limit for limit in limits if abs(limit - distribution.centre) < 20 * fit.sd_ml]
    drawing = Drawing(
        _value_axis(distribution, *near),
        Axis("density", up_to(max(distribution.heights.max(), marks.peak(fit.sd_ml)))),
    )
    drawing.bars("Data", distribution.edges, distribution.heights, wash(DATA, 0.16))
    for limit in limits:
        drawing.post("Limit", limit, GUIDE.but(colour="bad", width=1.5))
    marks.fitted_bells(drawing, distribution.centre, fit.sd_ml, fit.sd_corrected)
    if len(distribution.excluded_rows):
        drawing.dots(
            "Excluded",
            distribution.excluded_values,
            0,
            EXCLUDED,
            grip=Grip(row=lambda i: int(distribution.excluded_rows[i])),
        )
    drawing.dots(
        "Value",
        distribution.ordered,
        0,
        marks.point_style(max(fit.n, 41)),
        grip=Grip(row=distribution.row_of),
        legend=False,
    )
    return drawing


def _quantiles(frame: Frame) -> Drawing:
    distribution = frame[DISTRIBUTION]
    axis, z = _value_axis(distribution), distribution.quantiles
    up = Axis(axis.label, spanning(distribution.ordered, *distribution.band), origin=distribution.origin)
    drawing = Drawing(Axis("standard normal quantile", spanning(z)), up)
    drawing.band(f"{percent(frame.scenario.level)} pointwise", z, *distribution.band, wash(CORRECTED))
    drawing.line(
        "Corrected fit",
        z[[0, -1]],
        distribution.centre + distribution.fit.sd_corrected * z[[0, -1]],
        CORRECTED,
    )
    style = marks.point_style(len(z)).but(size=6 if len(z) <= 200 else 4.5)
    drawing.dots("Value", z, distribution.ordered, style, grip=Grip(row=distribution.row_of), legend=False)
    return drawing


def _cumulative(frame: Frame) -> Drawing:
    distribution = frame[DISTRIBUTION]
    drawing = Drawing(_value_axis(distribution), Axis("share at or below", (-0.04, 1.04)))
    low, high = drawing.x.span
    steps = np.c_[distribution.ranks, distribution.ranks + 1].ravel() / distribution.fit.n
    drawing.line("Data", np.r_[low, distribution.ordered.repeat(2), high], np.r_[0, steps, 1], TRUTH)
    x = np.union1d(
        [low, high],
        (distribution.centre + distribution.fit.sd_corrected * np.linspace(-4, 4, 81)).clip(low, high),
    )
    drawing.line("Corrected fit", x, distribution.fitted_share(x), CORRECTED)
    return drawing


def _verdict(frame: Frame) -> Words:
    report = frame[COLUMN_REPORT]
    return Words(report.fit.note or report.verdict)


PAGE = Page(
    id="data-fit",
    title="Fit",
    experiments=(COLUMN_REPORT, DISTRIBUTION),
    controls={"Data": ("source", "column", (RESTORE,)), "Intervals": ("level", "lower_limit", "upper_limit")},
    key_numbers=column_numbers,
    layout=stack(
        Panel("Histogram and fitted densities", _histogram),
        row(Panel("Q–Q plot", _quantiles), Panel("Distribution function", _cumulative)),
        Panel("Is it Gaussian?", _verdict, 0),
    ),
    facts=facts,
    simulates=False,
)
