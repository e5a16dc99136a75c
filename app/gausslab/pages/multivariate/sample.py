"""Multivariate: one sample's points, ellipses and marginals."""

from functools import partial

import numpy as np

from gausslab.core.arrays import Array
from gausslab.core.covariance import principal_axes, radius
from gausslab.engine.scheduler import Frame
from gausslab.experiments.multivariate.joint_sample import CLOUD, Cloud
from gausslab.pages import edits, ellipses, marks
from gausslab.pages.drawing import Drawing, Grip
from gausslab.pages.marks import BIASED, CORRECTED, ML, TRUTH
from gausslab.pages.multivariate.shared import sample_facts, sample_numbers
from gausslab.pages.page import Page, Panel, row, stack
from gausslab.scenario.scenario import Scenario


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


PAGE = Page(
    id="multivariate-sample",
    title="Sample",
    experiments=(CLOUD,),
    controls=ellipses.controls("n", "share", "shrinkage", "across", "up"),
    key_numbers=sample_numbers,
    layout=row(
        Panel("Each ellipse holds that share of its own Gaussian", _scatter, 2),
        stack(Panel("Marginal across", partial(_marginal, 0)), Panel("Marginal up", partial(_marginal, 1))),
    ),
    facts=sample_facts,
    edited="vectors",
    automatic=ellipses.inherited,
)
