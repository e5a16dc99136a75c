"""Plots of one run's sequential estimates."""

import numpy as np

from gausslab.core.arrays import Array
from gausslab.experiments.sequential.traces import Path, Sequential
from gausslab.pages.drawing import Axis, Drawing, Span, Style, spanning
from gausslab.pages.marks import AVERAGED, GUIDE, ML, ROBBINS_MONRO, TRUTH, truth_name, wash

ESTIMATORS = {
    "running": ("Running ML", ML.but(width=1.8)),
    "robbins-monro": ("Robbins–Monro", ROBBINS_MONRO.but(width=1.8)),
    "averaged": ("Polyak–Ruppert", AVERAGED),
}
_BAND = "Running ML, 95% band"


def steps_axis(total: int, linear: bool = False) -> Axis:
    span = spanning([1, max(total, 2)], pad=0.02, log=not linear)
    return Axis("observations seen", span, log=not linear, whole=True)


def failure_text(run: Sequential) -> str:
    return f"At step {run.failure.step:,} {run.failure.reason}." if run.failure else ""


def mean_span(run: Sequential, *paths: Array) -> Span:
    return _span(run.truth.centre, run.truth.sd, [-2.3, 2.3], run.true_mean, *paths)


def true_mean(drawing: Drawing, run: Sequential) -> None:
    if (run.true_mean != run.truth.centre).any():
        drawing.line("True", run.n, run.true_mean, TRUTH)
    else:
        drawing.level(truth_name(run.truth), run.truth.centre, TRUTH)


def mean_traces(run: Sequential, names: tuple[str, ...], linear: bool, batch: float = np.nan) -> Drawing:
    truth, paths = run.truth, [run.means[name] for name in names]
    span = mean_span(run, *(end for path in paths for end in (path.low, path.high)))
    drawing = Drawing(steps_axis(run.total, linear), Axis("estimate of μ", span, origin=truth.origin))
    n, band, _ = run.running_bands()
    if "running" in names:
        _band(drawing, n, band)
    if not truth.assumed:
        true_mean(drawing, run)
    _traces(drawing, run, names, paths, batch)
    if run.failed_runs:
        lost = run.n[~np.isfinite(run.means["robbins-monro"].values)][0]
        drawing.warning = f"{failure_text(run)} By step {lost:,} the mean has no value."
    return drawing


def variance_traces(run: Sequential, names: tuple[str, ...], linear: bool, batch: float = np.nan) -> Drawing:
    truth, paths = run.truth, [run.variances[name] for name in names]
    span = _span(
        truth.variance, truth.variance, [-1, 1.3], *(e for path in paths for e in (path.low, path.high))
    )
    drawing = Drawing(steps_axis(run.total, linear), Axis("estimate of σ²", span), warning=failure_text(run))
    n, _, band = run.running_bands()
    _band(drawing, n, band)
    if not truth.assumed:
        drawing.level("True", truth.variance, TRUTH)
    _traces(drawing, run, names, paths, batch)
    return drawing


def _band(drawing: Drawing, n: Array, band: tuple[Array, Array]) -> None:
    """Where running ML lies in 95% of runs. The line with no points shares the band's legend entry."""
    drawing.band(_BAND, n, *band, wash(ML))
    drawing.line(_BAND, [], [], ML)


def _traces(
    drawing: Drawing, run: Sequential, names: tuple[str, ...], paths: list[Path], batch: float
) -> None:
    if not np.isnan(batch):
        drawing.level("Batch ML", batch, Style("ml", dash=(2, 3), width=1))
    for name, path in reversed(list(zip(names, paths, strict=True))):
        title, style = ESTIMATORS[name]
        drawing.band(f"{title}, extremes", run.n, path.low, path.high, wash(style, 0.35), legend=False)
        drawing.line(title, run.n, path.values, style, legend=name != "running")
        drawing.dots("", run.n[-1:], path.values[-1:], style.but(symbol="o"))
    if run.failure:
        drawing.post("", run.failure.step, GUIDE.but(colour="bad", width=2))


def _span(centre: float, unit: float, usual: list[float], *paths: Array | list[float]) -> Span:
    """The usual range in these units, widened in half steps to hold the paths, short of an explosion."""
    z = (np.concatenate(paths) - centre) / unit
    z = z[np.isfinite(z)].clip(-1e6, 1e6)
    low, high = (
        min(np.floor(2 * z.min(initial=0)) / 2, usual[0]),
        max(np.ceil(2 * z.max(initial=0)) / 2, usual[1]),
    )
    return spanning([centre + unit * low, centre + unit * high], pad=0.04)
