"""Multivariate: one sample's ellipses and matrices, and estimation one point at a time."""

from functools import partial

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.covariance import principal_axes, radius
from gausslab.digits import NONE, number, percent
from gausslab.experiments import edits
from gausslab.experiments.cloud import CLOUD, Cloud
from gausslab.experiments.joint_path import JOINT_PATH
from gausslab.experiments.scheduler import Frame
from gausslab.experiments.truth import JointTruth
from gausslab.scenario.scenario import Scenario
from gausslab.ui.panels.content import Grid, KeyNumber
from gausslab.ui.plots.drawing import NUMBERED, Axis, Drawing, Grip, spanning
from gausslab.ui.views import ellipses, marks, traces
from gausslab.ui.views.marks import BIASED, CORRECTED, ML, ROBBINS_MONRO, TRUTH
from gausslab.ui.views.view import Panel, View, row, stack


def _numbers(frame: Frame) -> list[KeyNumber]:
    cloud = frame[CLOUD]
    truth, fit, (i, j) = cloud.truth, cloud.fit, cloud.truth.pair
    singular = fit.rank < truth.dim

    def entry(label: str, name: str, true: float) -> KeyNumber:
        value = float(getattr(fit, name)[i, j])
        detail = (
            f"{truth.names[i]} with {truth.names[j]}" if truth.assumed else f"true {number(float(true), 4)}"
        )
        return KeyNumber(label, number(value, 4), detail, "ml", f"cloud.fit.{name}[{i}, {j}]")

    at_truth = "" if truth.assumed else f"{number(cloud.true_log_likelihood, 5)} at the truth"
    return [
        entry("ML covariance", "covariance_ml", truth.covariance[i, j]),
        entry("ML correlation", "correlation", truth.correlation[i, j]),
        KeyNumber(
            "Maximum log-likelihood",
            "none" if singular else number(fit.log_likelihood, 5),
            at_truth,
            "ml",
            "" if singular else "cloud.fit.log_likelihood",
        ),
        KeyNumber(
            "Rank of the estimate",
            f"{fit.rank} of {truth.dim}",
            f"N = {fit.n:,}",
            "bad" if singular else "ink",
            "cloud.fit.rank",
        ),
    ]


def _shrinks(frame: Frame) -> bool:
    cloud = frame[CLOUD]
    return cloud.fit.n > 1 and (frame.scenario.shrinkage or cloud.fit.rank < cloud.truth.dim)


def _scatter(frame: Frame) -> Drawing:
    cloud, share = frame[CLOUD], frame.scenario.share
    truth, fit = cloud.truth, cloud.fit
    points, mean, ml = cloud.points[:, truth.pair], fit.mean[truth.pair], truth.in_view(fit.covariance_ml)
    corrected = truth.in_view(fit.covariance_unbiased)
    reach = radius(share) * np.sqrt(corrected.diagonal())
    drawing = ellipses.truth_plane(truth, share, points, np.array([mean - reach, mean + reach]))
    drawing.warning = fit.note + " Shrinkage (OAS) stays regular." * bool(fit.note and _shrinks(frame))
    if not truth.assumed:
        ellipses.true_ellipse(drawing, truth, share)
    half = principal_axes(ml) * radius(share)
    drawing.sticks(
        "Principal axes", (mean - half).T, (mean + half).T, ML.but(width=1, opacity=0.6), legend=False
    )
    ellipses.outline(drawing, "ML", mean, ml, share, ML)
    ellipses.outline(drawing, "Corrected", mean, corrected, share, CORRECTED)
    if _shrinks(frame):
        ellipses.outline(drawing, "OAS", mean, truth.in_view(cloud.shrunk), share, BIASED)
    grip = None
    if not truth.assumed:
        handle = Grip(
            lambda scenario, index, x, y: edits.with_handle(scenario, truth, index, np.array([x, y]))
        )
        style = TRUTH.but(symbol="s", size=9, hollow=True)
        drawing.points("Drag the truth", edits.ellipse_handles(truth, share), style, grip=handle)
        grip = Grip(partial(_move, cloud, points), partial(_remove, cloud, points))
        drawing.add = lambda scenario, x, y: edits.with_pairs(scenario, cloud, np.r_[points, [[x, y]]])
    drawing.points("Points", points, marks.point_style(len(points)), grip=grip, legend=False)
    return drawing


def _move(cloud: Cloud, points: Array, scenario: Scenario, index: int, x: float, y: float) -> Scenario:
    moved = points.copy()
    moved[index] = x, y
    return edits.with_pairs(scenario, cloud, moved)


def _remove(cloud: Cloud, points: Array, scenario: Scenario, index: int) -> Scenario:
    return edits.with_pairs(scenario, cloud, np.delete(points, index, axis=0), removed=index)


def _marginal(which: int, frame: Frame) -> Drawing:
    cloud = frame[CLOUD]
    truth, fit, i = cloud.truth.marginal(cloud.truth.pair[which]), cloud.fit, cloud.truth.pair[which]
    drawing = Drawing(marks.x_axis(truth, cloud.points[:, i]), marks.density_axis(truth, fit.sd_ml[i]))
    drawing.title = f"Marginal of {truth.name}"
    if not truth.assumed:
        marks.true_density(drawing, truth, legend=False)
    marks.bell(drawing, "ML", fit.mean[i], fit.sd_ml[i], ML, legend=False)
    marks.bell(
        drawing, "Corrected", fit.mean[i], np.sqrt(fit.covariance_unbiased[i, i]), CORRECTED, legend=False
    )
    drawing.dots(
        "Points", cloud.points[:, i], 0, marks.point_style(len(cloud.points)).but(size=6), legend=False
    )
    return drawing


def heat_map(name: str, matrix: Array, limit: float) -> Drawing:
    dim = len(matrix)
    across, down = Axis("", (0.5, dim + 0.5), whole=True), Axis("", (dim + 0.5, 0.5), whole=True)
    drawing = Drawing(across, down, title=name, equal=True)
    drawing.heat(name, matrix, limit)
    if dim <= NUMBERED:
        texts = [number(value, 3 if dim < 4 else 2) for value in matrix.ravel().tolist()]
        drawing.notes(drawing.marks[0].x, drawing.marks[0].y, texts, "ink")
    else:
        drawing.x = Axis(f"violet −{number(limit, 2)} to green {number(limit, 2)}", across.span, whole=True)
    return drawing


def _matrix(which: int, frame: Frame) -> Drawing:
    cloud = frame[CLOUD]
    name, estimate = ("OAS", cloud.shrunk) if frame.scenario.shrinkage else ("ML", cloud.fit.covariance_ml)
    reference = cloud.truth.covariance
    first = "Corrected" if cloud.truth.assumed else "True"
    titles = (f"{first} Σ", f"{name} estimate", f"{name} − {first.lower()}")
    matrices = (reference, estimate, estimate - reference)
    return heat_map(titles[which], matrices[which], float(np.abs(reference).max()))


def _statistics(frame: Frame) -> Grid:
    cloud = frame[CLOUD]
    total, products = cloud.sums
    names = cloud.truth.names
    rows = [[name, *values] for name, values in zip(names, np.c_[total, products].tolist(), strict=True)]
    title = f"Sufficient statistics of the {cloud.fit.n:,} points: sums, and sums of products"
    return Grid(("", "Σx", *(f"Σx·{name}" for name in names)), rows, title, cloud.fit.note)


def joint_facts(truth: JointTruth) -> dict[str, str]:
    return {"n": f"{truth.n:,}", "dim": str(truth.dim), "factor": number((truth.n - 1) / truth.n, 4)}


def _facts(frame: Frame) -> dict[str, str]:
    cloud = frame[CLOUD]
    return joint_facts(cloud.truth) | {
        "n": f"{cloud.fit.n:,}",
        "share": percent(frame.scenario.share),
        "rank": str(cloud.fit.rank),
        "log_likelihood": number(cloud.fit.log_likelihood, 5),
        "shrinkage": percent(cloud.shrinkage, 3),
    }


def _path_numbers(frame: Frame) -> list[KeyNumber]:
    path = frame[JOINT_PATH]
    truth, done = path.truth, frame.statuses[JOINT_PATH].done
    numbers = [KeyNumber("Observations seen", f"{done:,}", f"of {path.total:,}")]
    for title, prefix, colour in (("Running ML", "running_", "ml"), ("Robbins–Monro", "", "robbins-monro")):
        if not done:
            numbers.append(KeyNumber(f"{title} covariance", NONE))
            continue
        mean = truth.origin[truth.pair] + getattr(path, f"{prefix}mean")[-1]
        place = ", ".join(
            number(*each) for each in zip(mean.tolist(), (4, 4), truth.sd[truth.pair].tolist(), strict=True)
        )
        value, code = (
            float(getattr(path, f"{prefix}covariance")[-1, 0, 1]),
            f"joint_path.{prefix}covariance[-1, 0, 1]",
        )
        numbers.append(KeyNumber(f"{title} covariance", number(value, 4), f"mean ({place})", colour, code))
    return numbers


def _path(frame: Frame) -> Drawing:
    path, share = frame[JOINT_PATH], frame.scenario.share
    drawing = ellipses.truth_plane(path.truth, max(share, 0.97))
    drawing.warning = f"At step {path.failure.step:,} {path.failure.reason}." if path.failure else ""
    drawing.points("Latest points", path.recent, marks.DATA.but(size=4, opacity=0.3), legend=False)
    if not path.truth.assumed:
        ellipses.true_ellipse(drawing, path.truth, share)
    for name, means, covariances, style in (
        ("Robbins–Monro", np.r_[[path.start], path.mean], path.covariance, ROBBINS_MONRO),
        ("Running ML", path.running_mean, path.running_covariance, ML),
    ):
        drawing.line(f"{name} mean", means[:, 0], means[:, 1], style.but(dash=(), width=1), legend=False)
        if len(covariances):
            ellipses.outline(drawing, name, means[-1], covariances[-1], share, style)
        drawing.points("", means[-1:], style.but(size=9))
    return drawing


def _path_trace(of_mean: bool, frame: Frame) -> Drawing:
    path = frame[JOINT_PATH]
    truth, i = path.truth, path.truth.pair[0]
    if of_mean:
        true, values = truth.centre[i], (path.running_mean[:, 0], path.mean[:, 0])
        axis = Axis("", spanning(true + truth.sd[i] * np.array([-2, 2])), origin=float(truth.origin[i]))
    else:
        true, values = (
            truth.in_view(truth.covariance)[0, 1],
            (path.running_covariance[:, 0, 1], path.covariance[:, 0, 1]),
        )
        axis = Axis("", spanning(true + truth.in_view(truth.units)[0, 1] * np.array([-1.5, 1.5])))
    drawing = Drawing(
        traces.steps_axis(path.total), axis, title=f"Mean of {truth.names[i]}" if of_mean else ""
    )
    drawing.level("Batch fit" if truth.assumed else "True", true, TRUTH, legend=False)
    for name, each in zip(("running", "robbins-monro"), values, strict=True):
        drawing.line(traces.ESTIMATORS[name][0], path.n, each, traces.ESTIMATORS[name][1], legend=False)
    return drawing


SAMPLE = View(
    id="multivariate-sample",
    title="Sample",
    experiments=(CLOUD,),
    controls=ellipses.controls("n", "share", "shrinkage", "across", "up"),
    key_numbers=_numbers,
    layout=row(
        Panel("Each ellipse holds that share of its own Gaussian", _scatter, 2),
        stack(Panel("Marginal across", partial(_marginal, 0)), Panel("Marginal up", partial(_marginal, 1))),
    ),
    facts=_facts,
    edited="vectors",
    automatic=ellipses.inherited,
)
MATRICES = View(
    id="multivariate-matrices",
    title="Matrices",
    experiments=(CLOUD,),
    controls=ellipses.controls("n", "shrinkage", "across", "up"),
    key_numbers=_numbers,
    layout=stack(
        row(
            *(Panel(title, partial(_matrix, i)) for i, title in enumerate(("Σ", "Estimate", "Difference"))),
            weight=3,
        ),
        Panel("Sufficient statistics", _statistics, 2),
    ),
    facts=_facts,
    edited="vectors",
    automatic=ellipses.inherited,
)
SEQUENTIAL = View(
    id="multivariate-sequential",
    title="Sequential",
    experiments=(JOINT_PATH,),
    controls=ellipses.controls(
        "order", "stream", "speed", "gain", "power", "offset", "share", "across", "up"
    ),
    key_numbers=_path_numbers,
    layout=row(
        Panel("The mean's path, and the ellipse so far", _path, 2),
        stack(
            Panel("Mean across", partial(_path_trace, True)), Panel("Covariance", partial(_path_trace, False))
        ),
    ),
    facts=lambda frame: joint_facts(frame[JOINT_PATH].truth) | {"n": f"{frame.statuses[JOINT_PATH].done:,}"},
    edited="vectors",
    automatic=ellipses.inherited,
)
