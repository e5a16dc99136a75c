"""Bias: estimators compared against the sample size."""

import numpy as np

from gausslab.digits import number
from gausslab.engine.scheduler import Frame
from gausslab.experiments.repeated.bias import ESTIMATOR_CURVES
from gausslab.pages import marks
from gausslab.pages.bias.shared import CONTROLS
from gausslab.pages.content import Cell, Grid, KeyNumber, Shown, measured
from gausslab.pages.drawing import Axis, Drawing, Style, spanning
from gausslab.pages.marks import BIASED, CORRECTED, GUIDE, ML
from gausslab.pages.page import Page, Panel, stack

_ESTIMATORS = {
    "unbiased": ("÷ N−1", CORRECTED),
    "ml": ("÷ N (ML)", ML),
    "least_error": ("÷ N+1", BIASED),
    "known_mean": ("Known mean", Style("ink", dash=(1.5, 2), symbol="s", hollow=True, opacity=0.7)),
    "sd": ("s, estimating σ", CORRECTED.but(dash=(1.5, 2), symbol="t1", hollow=True)),
}
_MEASURES = {"bias": "Bias", "variance": "Variance", "mse": "Mean squared error"}


def _numbers(frame: Frame) -> list[KeyNumber]:
    curves, measure = frame[ESTIMATOR_CURVES], frame.scenario.measure
    return [
        marks.simulated_number(
            f"{_MEASURES[measure]}: {title}",
            curves.measure(name, measure).at(curves.current),
            style.colour,
            f"estimator_curves.measure({name!r}, {measure!r}).at({curves.current})",
        )
        for name, (title, style) in list(_ESTIMATORS.items())[:3]
    ]


def _curves(frame: Frame) -> Drawing:
    curves, measure = frame[ESTIMATOR_CURVES], frame.scenario.measure
    n, title, log = curves.n.astype(np.float64), _MEASURES[measure], measure != "bias"
    estimates = {name: curves.measure(name, measure) for name in _ESTIMATORS}
    span = spanning(
        *(each.theory for each in estimates.values()), estimates["known_mean"].theory / 9, pad=0.08, log=log
    )
    drawing = Drawing(marks.size_axis(n), Axis(f"{title.lower()}, where σ = 1", span, log=log))
    drawing.title = marks.assuming(curves.truth, f"{title}: simulated dots, exact lines, pointwise 95% bands")
    drawing.post("", curves.truth.n, GUIDE)
    for name, (label, style) in _ESTIMATORS.items():
        marks.simulated_curve(drawing, label, n, estimates[name], style)
    return drawing


def _table(frame: Frame) -> Grid:
    curves, rows = frame[ESTIMATOR_CURVES], []
    for name, (title, _) in _ESTIMATORS.items():
        cells: list[Cell] = [title]
        for measure in _MEASURES:
            estimate = curves.measure(name, measure).at(curves.current)
            exact = 0.0 if abs(estimate.theory) < 1e-15 else estimate.theory
            cells += [measured(estimate), Shown(exact, number(exact, 4))]
        rows.append(cells)
    header = ["Estimator", *(text for title in _MEASURES.values() for text in (title, "theory"))]
    title = f"At N = {curves.truth.n:,}, over {curves.repeats:,} samples, in units where σ = 1"
    return Grid(header, rows, title, row_colours=[style.colour for _, style in _ESTIMATORS.values()])


def _facts(frame: Frame) -> dict[str, str]:
    curves = frame[ESTIMATOR_CURVES]
    errors = {f"mse_{name}": curves.measure(name, "mse").at(curves.current).theory for name in _ESTIMATORS}
    values = errors | {"c4": 1 + curves.measure("sd", "bias").at(curves.current).theory}
    return marks.truth_facts(curves.truth) | {name: number(value, 4) for name, value in values.items()}


PAGE = Page(
    id="bias-curves",
    title="Against N",
    experiments=(ESTIMATOR_CURVES,),
    controls=CONTROLS
    | {"Experiment": ("measure", "n", "max_n", "repeats", "seed"), "True distribution": ("population",)},
    key_numbers=_numbers,
    layout=stack(Panel("Estimators against N", _curves), Panel("At this N", _table, 0)),
    facts=_facts,
)
