"""Sequential: the noisy scores, and the root that is being sought."""

import numpy as np

from gausslab.core.theory import Z95
from gausslab.engine.scheduler import Frame
from gausslab.experiments.sequential.traces import TRACE
from gausslab.pages import trace_plots
from gausslab.pages.drawing import Axis, Drawing, spanning
from gausslab.pages.marks import GUIDE, ROBBINS_MONRO, TRUTH, wash
from gausslab.pages.page import Page, Panel, row, stack
from gausslab.pages.sequential.shared import SOLID, UPDATE, controls, facts, linear, start, trace_numbers


def _scores(frame: Frame) -> Drawing:
    run = frame[TRACE]
    truth, root = run.truth, run.true_mean[-1] if run.done else run.truth.centre
    across = Axis(
        "θ, the estimate of μ",
        trace_plots.mean_span(run, np.r_[run.start[0], run.previous_mean]),
        origin=truth.origin,
    )
    theta = np.array(across.span)
    expected, noise = (root - theta) / truth.variance, Z95 / truth.sd
    drawing = Drawing(across, Axis("score (x − θ)/σ²", spanning(expected, [-1.7 * noise, 1.7 * noise])))
    drawing.warning = trace_plots.failure_text(run) if run.failed_runs else ""
    drawing.band("95% of scores", theta, expected - noise, expected + noise, wash(TRUTH, 0.07))
    drawing.level("", 0, GUIDE)
    drawing.line("Their average" + " under the fit" * truth.assumed, theta, expected, TRUTH)
    scores = (run.observation - run.previous_mean) / truth.variance
    drawing.dots("Noisy scores", run.previous_mean, scores, SOLID.but(symbol="o", size=5, opacity=0.5))
    now = run.means["robbins-monro"].last if run.done else run.start[0]
    if run.done:
        before = run.previous_mean[-1]
        drawing.line("This step", [before, before, now], [0, scores[-1], 0], SOLID)
    drawing.dots("Root", root, 0, TRUTH)
    drawing.dots("Iterate", now, 0, ROBBINS_MONRO.but(size=11))
    return drawing


PAGE = Page(
    id="sequential-root",
    title="Root finding",
    experiments=(TRACE,),
    controls=controls("stream"),
    key_numbers=trace_numbers,
    layout=stack(
        Panel("Seeking the θ at which the average score is zero", _scores, 6),
        row(
            Panel(
                "The iterate", lambda f: trace_plots.mean_traces(f[TRACE], ("robbins-monro",), linear(f)), 4
            ),
            UPDATE,
            weight=5,
        ),
    ),
    facts=lambda frame: facts(frame[TRACE]),
    edited="points",
    automatic=lambda frame, scenario: start(frame[TRACE], scenario),
)
