"""Bias: how the estimates scatter from sample to sample, and what that does to intervals."""

import math
from functools import partial

import numpy as np

from gausslab.digits import number, percent, with_error
from gausslab.errors import InputError
from gausslab.experiments.sampling import RECENT, SAMPLING, Sampling
from gausslab.experiments.scheduler import Frame
from gausslab.ui.panels.content import Cell, Grid, KeyNumber, Measured, Shown
from gausslab.ui.plots.drawing import Axis, Drawing, Style, spanning, up_to
from gausslab.ui.views import marks
from gausslab.ui.views.bias_samples import CONTROLS
from gausslab.ui.views.marks import GUIDE, ML, TRUTH, wash
from gausslab.ui.views.view import Button, Panel, Remote, View, row, stack


def _histogram_numbers(frame: Frame) -> list[KeyNumber]:
    found = frame[SAMPLING]
    truth = found.truth
    latest = f"mean {number(truth.origin + found.mean.latest, 4, truth.sd)}"
    return [
        KeyNumber("Samples drawn", f"{found.repeats:,}", f"of N = {truth.n:,} each", code="sampling.repeats"),
        KeyNumber(
            "Latest ML variance", number(found.variance.latest, 4), latest, "ml", "sampling.variance.latest"
        ),
        marks.simulated_number(
            "Average ML mean",
            found.mean.average.mapped(1.0, truth.origin),
            "ml",
            "sampling.mean.average.mapped(1, sampling.truth.origin)",
        ),
        marks.simulated_number(
            "Average ML variance", found.variance.average, "ml", "sampling.variance.average"
        ),
    ]


def _latest(frame: Frame) -> Drawing:
    found = frame[SAMPLING]
    truth = found.truth
    drawing = Drawing(marks.x_axis(truth, reach=4), Axis("density", up_to(marks.peak(truth.sd) * 2.4)))
    drawing.title = marks.assuming(truth, "The latest sample")
    marks.true_density(drawing, truth, found.population)
    marks.bell(drawing, "ML fit", found.mean.latest, math.sqrt(found.variance.latest), ML)
    drawing.dots("Points", found.points, 0, marks.point_style(len(found.points)))
    return drawing


def _histogram(of_mean: bool, frame: Frame) -> Drawing:
    found = frame[SAMPLING]
    truth, histogram = found.truth, found.mean if of_mean else found.variance
    if histogram.curve is None:
        raise InputError("With N = 1 every ML variance is 0. Raise N to see them spread.")
    edges, counts = histogram.edges, histogram.counts
    axis = Axis(
        "ML mean" if of_mean else "ML variance", spanning(edges, pad=0.01), origin=truth.origin * of_mean
    )
    drawing = Drawing(axis, Axis("samples", up_to(max(counts.max() * 1.05, 4)), whole=True))
    if histogram.outside:
        drawing.title = f"{axis.label}s ({histogram.outside:,} beyond the axis)"
    drawing.bars("Simulated", edges, counts, wash(ML, 0.5))
    exact = found.population == "gaussian"
    drawing.line(
        "Exact" if exact else "If Gaussian",
        *histogram.curve,
        ML if exact else GUIDE.but(colour="ml", width=1.5),
    )
    drawing.post(marks.truth_name(truth), truth.centre if of_mean else truth.variance, TRUTH)
    drawing.post("Average", histogram.average.simulated, ML.but(dash=(1, 1.5), width=1.5))
    if not frame.playing and edges[0] <= histogram.latest < edges[-1]:
        height = counts[np.searchsorted(edges, histogram.latest, "right") - 1]
        drawing.dots("Latest", histogram.latest, height, ML.but(size=12), falls=True, legend=False)
    return drawing


def _draw(count: int, remote: Remote, frame: Frame) -> None:
    if frame.playing and not frame.busy:  # among thousands, one more would not be seen
        remote.rewind(count)
    else:
        remote.step(count)


_DRAW = (
    Button("1", "Draw one sample, and watch it drop into the histograms.", partial(_draw, 1)),
    Button("100", "Draw a hundred samples.", partial(_draw, 100)),
    Button("All", "Draw all M samples.", lambda remote, _: remote.finish()),
    Button("Clear", "Empty the histograms.", lambda remote, _: remote.rewind()),
)

_INTERVALS = {
    "mean": ("t interval", "the true mean", "corrected"),
    "naive_mean": ("ML mean ± {z} ML sd / √N", "the true mean", "ml"),
    "variance": ("χ² interval", "the true variance", "corrected"),
    "next": ("t prediction interval", "the next observation", "corrected"),
    "naive_next": ("ML mean ± {z} ML sd", "the next observation", "ml"),
}
_SHOWN = ("mean", "variance", "naive_next")


def _with_intervals(frame: Frame) -> Sampling:
    found = frame[SAMPLING]
    if found.truth.n < 2:
        raise InputError("An interval needs at least two observations. Raise N.")
    return found


def _describe(found: Sampling, name: str) -> tuple[str, str, str]:
    title, target, colour = _INTERVALS[name]
    return (
        title.format(z=number(found.z, 3)),
        target.replace("true", "assumed" if found.truth.assumed else "true"),
        colour,
    )


def _theory_name(found: Sampling) -> str:
    return "theory" if found.population == "gaussian" else "if Gaussian"


def _interval_numbers(frame: Frame) -> list[KeyNumber]:
    found, numbers = _with_intervals(frame), []
    for name in _SHOWN:
        (title, target, colour), share = _describe(found, name), found.coverage[name].share.mapped(100.0)
        text = with_error(share.simulated, share.standard_error) + "%"
        detail = f"holds {target} · {_theory_name(found)} {number(share.theory, 4)}%"
        numbers.append(
            KeyNumber(title, text, detail, colour, f"100 * sampling.coverage[{name!r}].share.simulated")
        )
    return numbers


def _ladder(name: str, frame: Frame) -> Drawing:
    found = _with_intervals(frame)
    truth, ends, (_, target, colour) = found.truth, found.coverage[name], _describe(found, name)
    if name == "variance":
        reach = math.exp(min(7.5 / math.sqrt(truth.n - 1), 9))
        axis = Axis("σ²", (truth.variance / reach, truth.variance * reach), log=True)
    else:
        axis = marks.x_axis(
            truth, reach=4.5 if name == "naive_next" else (4.5 + 12 / truth.n) / math.sqrt(truth.n)
        )
    drawing = Drawing(axis, Axis("", (-1, RECENT), names=()), title=f"For {target}")
    rung, held = np.arange(len(ends.low)), (ends.low <= ends.target) & (ends.target <= ends.high)
    for label, chosen, style in (
        ("Holds it", held, Style(colour, width=1.5, opacity=0.6)),
        ("Misses", ~held, Style("bad", width=3)),
    ):
        drawing.sticks(label, (ends.low[chosen], rung[chosen]), (ends.high[chosen], rung[chosen]), style)
    if name == "naive_next":
        drawing.dots("Next", ends.target, rung, marks.DATA.but(size=4.5))
    else:
        drawing.post("", truth.centre if name == "mean" else truth.variance, TRUTH)
    return drawing


def _coverage_table(frame: Frame) -> Grid:
    found = _with_intervals(frame)
    rows: list[list[Cell]] = [
        [
            *_describe(found, name)[:2],
            Measured(100 * each.share.simulated, 100 * each.share.standard_error),
            Shown(100 * each.share.theory, number(100 * each.share.theory, 4)),
        ]
        for name, each in found.coverage.items()
    ]
    title = f"How often each {percent(frame.scenario.level)} interval was right in {found.repeats:,} samples"
    return Grid(
        (
            "Interval",
            "Claims to hold",
            "Simulated, %",
            f"{_theory_name(found).capitalize().replace('gauss', 'Gauss')}, %",
        ),
        rows,
        marks.assuming(found.truth, title),
        row_colours=[_INTERVALS[name][2] for name in found.coverage],
    )


def _facts(frame: Frame) -> dict[str, str]:
    found = frame[SAMPLING]
    return marks.truth_facts(found.truth) | {
        "repeats": f"{found.repeats:,}",
        "mean_variance": number(found.truth.variance / found.truth.n, 4),
        "level": percent(frame.scenario.level),
        "z": number(found.z, 3),
        "naive_coverage": percent(found.coverage["naive_next"].share.theory, 3),
    }


HISTOGRAMS = View(
    id="bias-histograms",
    title="Histograms",
    experiments=(SAMPLING,),
    controls={"Data": (), "Draw samples": (_DRAW,), **CONTROLS},
    key_numbers=_histogram_numbers,
    layout=stack(
        Panel("The latest sample", _latest, 2),
        row(
            Panel("ML means", partial(_histogram, True)),
            Panel("ML variances", partial(_histogram, False)),
            weight=3,
        ),
    ),
    facts=_facts,
)
INTERVALS = View(
    id="bias-intervals",
    title="Intervals",
    experiments=(SAMPLING,),
    controls=CONTROLS | {"Experiment": ("n", "level", "repeats", "seed")},
    key_numbers=_interval_numbers,
    layout=stack(
        row(*(Panel(f"For {_INTERVALS[name][1]}", partial(_ladder, name)) for name in _SHOWN)),
        Panel("How often each interval was right", _coverage_table, 0),
    ),
    facts=_facts,
)
