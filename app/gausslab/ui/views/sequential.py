"""The Sequential view: one run's traces, many runs' errors, and the root that is being sought."""

import math

import numpy as np

from gausslab.core.theory import Z95
from gausslab.digits import NONE, number
from gausslab.experiments.sample import WHOLE_STREAM
from gausslab.experiments.scheduler import Frame
from gausslab.experiments.sequential import ENSEMBLE, TRACE, Sequential
from gausslab.scenario.scenario import Scenario
from gausslab.ui.panels.content import Cell, Grid, KeyNumber, Shown
from gausslab.ui.plots.drawing import Axis, Drawing, spanning
from gausslab.ui.views import marks, traces
from gausslab.ui.views.marks import GUIDE, ROBBINS_MONRO, TRUTH, wash
from gausslab.ui.views.traces import ESTIMATORS
from gausslab.ui.views.view import Panel, View, left_blank, row, stack

_SOLID = ROBBINS_MONRO.but(dash=())


def _controls(*stream: str) -> dict[str, tuple[str, ...]]:
    return {
        "Data": ("source", "column", "order"),
        "Ready settings": ("ready",),
        "Gain c/(n+n₀)ᵖ": ("gain", "power", "conditions", "offset", "scaling", "known_variance"),
        "Stream": (*stream, "speed", "jump", "seed"),
        "Start": ("start", "start_variance"),
        "True distribution": marks.TRUTH_CONTROLS,
    }


def _numbers(frame: Frame) -> list[KeyNumber]:
    run = frame[TRACE]
    numbers = [
        KeyNumber(
            f"{title} mean",
            number(run.last_mean(name), 5, run.truth.sd),
            f"variance {number(run.variances[name].last, 5)}",
            style.colour,
            f"trace.last_mean({name!r})",
        )
        for name, (title, style) in ESTIMATORS.items()
    ]
    return [KeyNumber("Observations seen", f"{run.done:,}", f"of {run.total:,}", code="trace.done"), *numbers]


def _batch(frame: Frame) -> tuple[float, float]:
    """The fit to the whole stream at once, where running ML must end."""
    fit, run = frame[WHOLE_STREAM].fit, frame[TRACE]
    usable = fit.n == run.total and (run.truth.assumed or not frame.scenario.jump)
    return (fit.mean, fit.variance_ml) if usable else (np.nan, np.nan)


def _linear(frame: Frame) -> bool:
    return bool(frame.scenario.jump)


def _gaussians(frame: Frame) -> Drawing:
    run = frame[TRACE]
    truth, now = run.truth, run.true_mean[-1] if run.done else run.truth.centre
    drawing = Drawing(
        marks.x_axis(truth, (now - 3 * truth.sd, now + 3 * truth.sd)),
        marks.density_axis(truth, truth.sd / 1.6),
    )
    marks.bell(drawing, "Batch fit" if truth.assumed else "True", now, truth.sd, TRUTH)
    for name in ("running", "robbins-monro"):
        mean, variance = run.means[name].last, run.variances[name].last
        if not run.done and name == "robbins-monro":
            mean, variance = run.start
        marks.bell(
            drawing, ESTIMATORS[name][0], mean, float(np.sqrt(variance)), ESTIMATORS[name][1], legend=False
        )
    drawing.dots("Latest observation", run.observation[-1:], 0, marks.DATA)
    return drawing


def _update(frame: Frame) -> Grid:
    """The Robbins–Monro step, as new = previous + gain × pull."""
    run, scenario = frame[TRACE], frame.scenario
    labels = ("Previous estimate", "Observation x", "Pull", "× gain", "New estimate")
    if not run.done:
        return Grid(
            ("", "Mean", "Variance"),
            [[label, NONE, NONE] for label in labels],
            "Press Step for the first update",
        )
    origin, sd = run.truth.origin, run.truth.sd
    pulls = run.pulls(scenario.scaling == "plain")

    def place(value: float) -> Shown:
        return Shown(origin + value, number(origin + float(value), 6, sd))

    names = ("d = x − μ", "d² − σ²") if scenario.scaling == "natural" else ("d/σ²", "(d²/σ² − 1)/2σ²")
    mean: list[Cell] = [place(run.previous_mean[-1]), place(run.observation[-1]), pulls[0], run.gain[-1]]
    mean.append(place(run.means["robbins-monro"].last))
    variance: list[Cell] = [
        run.previous_variance[-1],
        mean[1],
        pulls[1],
        run.gain[-1],
        run.variances["robbins-monro"].last,
    ]
    if scenario.known_variance:
        variance = [variance[0], "", "known", "", variance[0]]
    variance[2], mean[2] = (
        Shown(cell, f"{number(float(cell), 4)}  ({name})") if isinstance(cell, float) else cell
        for cell, name in ((variance[2], names[1]), (mean[2], names[0]))
    )
    colours = ["ink"] * 4 + ["robbins-monro"]
    title = f"Step {run.done:,}: previous + gain × pull"
    return Grid(
        ("", "Mean", "Variance"), list(zip(labels, mean, variance, strict=True)), title, row_colours=colours
    )


def _run_numbers(frame: Frame) -> list[KeyNumber]:
    run = frame[ENSEMBLE]
    lost = (
        f"{run.failed_runs:,} of {run.runs:,} runs failed"
        if run.failed_runs
        else f"in each of {run.runs:,} runs"
    )
    seen = KeyNumber("Observations seen", f"{run.done:,}", lost, code="ensemble.done")
    if not run.done:
        return [seen, *(KeyNumber(f"{title}: MSE", NONE) for title, _ in ESTIMATORS.values())]
    return [seen] + [
        marks.simulated_number(
            f"{title}: MSE",
            run.squared_errors[name].at(-1),
            style.colour,
            f"ensemble.squared_errors[{name!r}].at(-1)",
        )
        for name, (title, style) in ESTIMATORS.items()
    ]


def _fan(frame: Frame) -> Drawing:
    run = frame[ENSEMBLE]
    strays = run.fan.shape[1] // 15  # a run or two that fly off should not flatten the rest
    usual = np.sort(run.fan, axis=1)[:, strays : -strays or None]
    axis = Axis("Robbins–Monro estimate of μ", traces.mean_span(run, usual.ravel()), origin=run.truth.origin)
    drawing = Drawing(traces.steps_axis(run.total, _linear(frame)), axis)
    drawing.title = marks.assuming(run.truth, f"{run.fan.shape[1]} of the runs")
    x, y = np.broadcast_arrays(np.r_[run.n, np.nan], np.c_[run.fan.T, np.full(run.fan.shape[1], np.nan)])
    drawing.line("Runs", x.ravel(), y.ravel(), _SOLID.but(width=1, opacity=0.35))
    if np.isfinite(run.noise).any():
        drawing.band(
            "Exact 95% range",
            run.n,
            run.expected - Z95 * run.noise,
            run.expected + Z95 * run.noise,
            wash(_SOLID),
        )
    traces.true_mean(drawing, run)
    return drawing


def _squared_errors(frame: Frame) -> Drawing:
    run, ends = frame[ENSEMBLE], np.array([1.0, max(frame[ENSEMBLE].total, 2)])
    best, own = run.truth.variance / ends, run.squared_errors["robbins-monro"]
    span = spanning(best * [6, 0.4], own.simulated.clip(max=1e12 * best[0]), pad=0.03, log=True)
    drawing = Drawing(traces.steps_axis(run.total), Axis("mean squared error of μ", span, log=True))
    drawing.title = marks.assuming(run.truth, "Their error")
    for name, (title, style) in ESTIMATORS.items():
        error = run.squared_errors[name]
        reach = Z95 * error.standard_error
        drawing.band(
            title,
            run.n,
            (error.simulated - reach).clip(error.simulated / 10),
            error.simulated + reach,
            wash(style),
        )
        drawing.line(title, run.n, error.simulated, style)
    if np.isfinite(own.theory).any():
        drawing.line("Exact", run.n, own.theory, _SOLID.but(width=1))
    drawing.line("Best possible, σ²/n", ends, best, TRUTH.but(width=1))
    if run.failed_runs:
        drawing.warning = f"{run.failed_runs:,} of {run.runs:,} runs have failed, and no longer count."
    return drawing


def _scores(frame: Frame) -> Drawing:
    run = frame[TRACE]
    truth, root = run.truth, run.true_mean[-1] if run.done else run.truth.centre
    across = Axis(
        "θ, the estimate of μ",
        traces.mean_span(run, np.r_[run.start[0], run.previous_mean]),
        origin=truth.origin,
    )
    theta = np.array(across.span)
    expected, noise = (root - theta) / truth.variance, Z95 / truth.sd
    drawing = Drawing(across, Axis("score (x − θ)/σ²", spanning(expected, [-1.7 * noise, 1.7 * noise])))
    drawing.warning = traces.failure_text(run) if run.failed_runs else ""
    drawing.band("95% of scores", theta, expected - noise, expected + noise, wash(TRUTH, 0.07))
    drawing.level("", 0, GUIDE)
    drawing.line("Their average" + " under the fit" * truth.assumed, theta, expected, TRUTH)
    scores = (run.observation - run.previous_mean) / truth.variance
    drawing.dots("Noisy scores", run.previous_mean, scores, _SOLID.but(symbol="o", size=5, opacity=0.5))
    now = run.means["robbins-monro"].last if run.done else run.start[0]
    if run.done:
        before = run.previous_mean[-1]
        drawing.line("This step", [before, before, now], [0, scores[-1], 0], _SOLID)
    drawing.dots("Root", root, 0, TRUTH)
    drawing.dots("Iterate", now, 0, ROBBINS_MONRO.but(size=11))
    return drawing


def _facts(run: Sequential) -> dict[str, str]:
    error = run.squared_errors["robbins-monro"]
    last = {"gain": run.gain, "exact_error": error.theory, "best_error": run.truth.variance / run.n}
    return marks.truth_facts(run.truth) | {
        "n": f"{run.done:,}",
        "running_mean": number(run.last_mean("running"), 5, run.truth.sd),
        "iterate": number(run.last_mean("robbins-monro"), 5, run.truth.sd),
        **{name: number(float(values[-1]) if run.done else math.nan, 3) for name, values in last.items()},
    }


def _start(run: Sequential, scenario: Scenario) -> dict[str, float]:
    return left_blank(scenario, start=run.truth.origin + run.start[0], start_variance=run.start[1])


_UPDATE = Panel("The update", _update, 5)
TRACES = View(
    id="sequential-traces",
    title="Traces",
    experiments=(TRACE, WHOLE_STREAM),
    controls=_controls("stream"),
    key_numbers=_numbers,
    layout=stack(
        row(
            Panel(
                "The mean",
                lambda f: traces.mean_traces(f[TRACE], tuple(ESTIMATORS), _linear(f), _batch(f)[0]),
            ),
            Panel(
                "The variance",
                lambda f: traces.variance_traces(f[TRACE], tuple(ESTIMATORS), _linear(f), _batch(f)[1]),
            ),
            weight=6,
        ),
        row(Panel("The Gaussian so far", _gaussians, 4), _UPDATE, weight=5),
    ),
    facts=lambda frame: _facts(frame[TRACE]),
    edited="points",
    automatic=lambda frame, scenario: _start(frame[TRACE], scenario),
)
RUNS = View(
    id="sequential-runs",
    title="Many runs",
    experiments=(ENSEMBLE,),
    controls=_controls("runs", "simulated_stream") | {"Data": ("source", "column")},
    key_numbers=_run_numbers,
    layout=row(Panel("Many runs", _fan), Panel("Their error", _squared_errors)),
    facts=lambda frame: _facts(frame[ENSEMBLE]),
    automatic=lambda frame, scenario: _start(frame[ENSEMBLE], scenario),
)
ROOT = View(
    id="sequential-root",
    title="Root finding",
    experiments=(TRACE,),
    controls=_controls("stream"),
    key_numbers=_numbers,
    layout=stack(
        Panel("Seeking the θ at which the average score is zero", _scores, 6),
        row(
            Panel("The iterate", lambda f: traces.mean_traces(f[TRACE], ("robbins-monro",), _linear(f)), 4),
            _UPDATE,
            weight=5,
        ),
    ),
    facts=lambda frame: _facts(frame[TRACE]),
    edited="points",
    automatic=lambda frame, scenario: _start(frame[TRACE], scenario),
)
