"""Multivariate: the covariance averaged over many samples, and what N−1 does not repair."""

import math

import numpy as np

from gausslab.core.theory import Z95
from gausslab.digits import number, percent
from gausslab.experiments.covariance import COVARIANCE, PAIR_CURVE, SPECTRUM
from gausslab.experiments.scheduler import Frame
from gausslab.ui.panels.content import Grid, KeyNumber, Measured
from gausslab.ui.plots.drawing import Axis, Drawing, spanning, up_to
from gausslab.ui.views import ellipses, marks
from gausslab.ui.views.marks import BIASED, CORRECTED, GUIDE, ML, TRUTH, wash
from gausslab.ui.views.multivariate_sample import joint_facts
from gausslab.ui.views.view import Panel, View, row, stack

_KINDS = (("ML", "covariance_ml", ML), ("Corrected", "covariance_unbiased", CORRECTED))


def _numbers(frame: Frame) -> list[KeyNumber]:
    found = frame[COVARIANCE]
    i, j = found.truth.pair
    return [
        marks.simulated_number(
            f"Average {title.replace('C', 'c')} {what}",
            getattr(found, name).at((0, i, other)),
            style.colour,
            f"covariance.{name}.at((0, {i}, {other}))",
        )
        for what, other in (("variance", i), ("covariance", j))
        for title, name, style in _KINDS
    ]


def _ellipses(frame: Frame) -> Drawing:
    found, share = frame[COVARIANCE], frame.scenario.share
    truth = found.truth
    drawing = ellipses.truth_plane(truth, share)
    drawing.title = "Averaged, assuming the fitted Gaussian" if truth.assumed else ""
    ellipses.true_ellipse(drawing, truth, share)
    for title, name, style in _KINDS:
        average = truth.in_view(getattr(found, name).simulated[0])
        ellipses.outline(drawing, title, truth.centre[truth.pair], average, share, style)
    return drawing


def _curve(frame: Frame) -> Drawing:
    """An uncorrelated pair has no bias in its covariance to show, so its variance stands in."""
    found = frame[PAIR_CURVE]
    truth, n = found.truth, found.n.astype(np.float64)
    other = int(abs(truth.in_view(truth.correlation)[0, 1]) >= 0.05)
    true = float(truth.in_view(truth.covariance)[0, other])
    label = "average covariance" if other else "average variance"
    drawing = Drawing(marks.size_axis(n), Axis(label, spanning([true * 0.45 * (n[0] > 1), true * 1.1])))
    drawing.post("", truth.n, GUIDE)
    for title, name, style in _KINDS:
        marks.simulated_curve(drawing, title, n, getattr(found, name).part((slice(None), 0, other)), style)
    return drawing


def _entries(frame: Frame) -> Grid:
    found = frame[COVARIANCE]
    i, j = np.triu_indices(found.truth.dim)
    ml, unbiased = (getattr(found, name).part((0, i, j)) for _, name, _ in _KINDS)
    columns = (
        [f"{a + 1}, {b + 1}" for a, b in zip(i.tolist(), j.tolist(), strict=True)],
        map(Measured, ml.simulated.tolist(), ml.standard_error.tolist()),
        ml.theory.tolist(),
        map(Measured, unbiased.simulated.tolist(), unbiased.standard_error.tolist()),
        unbiased.theory.tolist(),
    )
    header = ("Entry", "Average ML", "(N−1)/N · Σ", "Average corrected", "Σ")
    title = f"Entry by entry, over {found.repeats:,} samples of N = {found.truth.n:,}"
    return Grid(header, list(zip(*columns, strict=True)), title, column_colours={1: "ml", 3: "corrected"})


def _spectrum_numbers(frame: Frame) -> list[KeyNumber]:
    found = frame[SPECTRUM]
    numbers = []
    for label, rank in (("Largest", 0), ("Smallest", -1)):
        shown = marks.simulated_number(
            f"{label} corrected eigenvalue",
            found.corrected.at(rank),
            "corrected",
            f"spectrum.corrected.at({rank})",
        )
        detail = marks.truth_text(found.truth, float(found.eigenvalues[rank]))
        numbers.append(KeyNumber(shown.label, shown.text, detail, shown.colour, shown.code))
    for title, name, colour in (("ML", "ml", "ml"), ("Corrected", "corrected", "corrected")):
        label, name = f"{title}: error of ln |Σ|", f"log_determinant_{name}"
        if found.truth.n > found.truth.dim:
            numbers.append(marks.simulated_number(label, getattr(found, name), colour, f"spectrum.{name}"))
        else:
            numbers.append(KeyNumber(label, "−∞", "singular, as N ≤ D", colour))
    return numbers


def _spectrum(frame: Frame) -> Drawing:
    found = frame[SPECTRUM]
    truth, rank = found.truth, np.arange(1, found.truth.dim + 1)
    top = max(float(np.nan_to_num(found.corrected.simulated[0])), float(found.eigenvalues[0]))
    drawing = Drawing(
        Axis("rank, from the largest", (0.6, truth.dim + 0.4), whole=True), Axis("eigenvalue", up_to(top))
    )
    drawing.title = marks.assuming(truth, f"Eigenvalues averaged over the first {found.repeats:,} samples")
    drawing.line(marks.truth_name(truth), rank, found.eigenvalues, TRUTH)
    drawing.dots(marks.truth_name(truth), rank, found.eigenvalues, TRUTH.but(symbol="o", size=5))
    shown = [("Corrected (÷ N−1)", found.corrected, CORRECTED)]
    if truth.n > 1 and (frame.scenario.shrinkage or truth.n <= truth.dim):
        shown.append(("Shrunk (OAS)", found.shrunk, BIASED))
    for name, estimate, style in shown:
        reach = Z95 * estimate.standard_error
        drawing.band(name, rank, estimate.simulated - reach, estimate.simulated + reach, wash(style, 0.2))
        drawing.line(name, rank, estimate.simulated, style)
        drawing.dots(name, rank, estimate.simulated, style.but(size=9 if truth.dim <= 30 else 5))
    if truth.n <= truth.dim:
        drawing.warning = (
            f"{truth.n} centred points span only {truth.n - 1} of the {truth.dim} directions, so the other"
            f" {truth.dim - truth.n + 1} eigenvalues are 0 and the estimate is singular."
        )
    return drawing


def _spectrum_facts(frame: Frame) -> dict[str, str]:
    found = frame[SPECTRUM]
    bias = found.log_determinant_ml.theory
    bias = -math.inf if math.isnan(bias) else bias
    return joint_facts(found.truth) | {
        "log_determinant_bias": number(bias, 4),
        "determinant_share": percent(math.exp(bias), 3),
    }


AVERAGE = View(
    id="multivariate-average",
    title="Average",
    experiments=(COVARIANCE, PAIR_CURVE),
    controls=ellipses.controls("n", "repeats", "share", "across", "up"),
    key_numbers=_numbers,
    layout=stack(
        row(Panel("The averaged ellipses", _ellipses), Panel("The bias against N", _curve), weight=2),
        Panel("Entry by entry", _entries),
    ),
    facts=lambda frame: joint_facts(frame[COVARIANCE].truth),
    automatic=ellipses.inherited,
)
EIGENVALUES = View(
    id="multivariate-spectrum",
    title="Eigenvalues",
    experiments=(SPECTRUM,),
    controls=ellipses.controls("n", "repeats", "shrinkage") | {"True distribution": ellipses.SHAPE_CONTROLS},
    key_numbers=_spectrum_numbers,
    layout=Panel("Eigenvalues", _spectrum),
    facts=_spectrum_facts,
    automatic=ellipses.inherited,
)
