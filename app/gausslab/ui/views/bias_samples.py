"""Bias: the fit averaged over many samples, and three single samples that show the cause."""

import math
from functools import partial

import numpy as np

from gausslab.digits import number, with_error
from gausslab.experiments import edits
from gausslab.experiments.bias import BIAS
from gausslab.experiments.sample import THREE_SAMPLES
from gausslab.experiments.scheduler import Frame
from gausslab.ui.panels.content import KeyNumber
from gausslab.ui.plots.drawing import Axis, Drawing, up_to
from gausslab.ui.views import marks
from gausslab.ui.views.marks import CORRECTED, GUIDE, ML, TRUTH, wash
from gausslab.ui.views.view import Panel, View, row, stack

CONTROLS = {
    "Data": ("source", "column"),
    "Experiment": ("n", "repeats", "seed"),
    "True distribution": ("population", *marks.TRUTH_CONTROLS),
}


def _average_numbers(frame: Frame) -> list[KeyNumber]:
    bias = frame[BIAS]
    return [
        marks.simulated_number(label, getattr(bias, name).at(0), colour, f"bias.{name}.at(0)")
        for label, name, colour in (
            ("Average ML mean", "mean_ml", "ml"),
            ("Average ML variance", "variance_ml", "ml"),
            ("Average corrected variance", "variance_unbiased", "corrected"),
            ("Average corrected sd, s", "sd_corrected", "corrected"),
        )
    ]


def _average(frame: Frame) -> Drawing:
    bias = frame[BIAS]
    truth, mean = bias.truth, bias.truth.centre + bias.mean_error.at(0).simulated
    narrowest = math.sqrt(bias.variance_ml.at(0).theory) * 0.9
    drawing = Drawing(marks.x_axis(truth), marks.density_axis(truth, narrowest))
    drawing.title = marks.assuming(
        truth, f"The fit averaged over {bias.repeats:,} samples of N = {truth.n:,}"
    )
    if bias.population == "gaussian":
        marks.true_density(drawing, truth)
    else:
        marks.true_density(drawing, truth, bias.population)
        marks.bell(
            drawing, "Gaussian with the true μ and σ²", truth.centre, truth.sd, GUIDE.but(colour="ink")
        )
        drawing.y = marks.density_axis(
            truth, narrowest, truth.sd / 2.6 if bias.population == "exponential" else truth.sd / 1.8
        )
    for name, estimate, style in (
        ("Averaged ML estimates", bias.variance_ml, ML.but(width=2.5)),
        ("Corrected, × N/(N−1)", bias.variance_unbiased, CORRECTED.but(width=2.5)),
    ):
        marks.bell(drawing, name, mean, float(np.sqrt(estimate.simulated[0].clip(0))), style)
    if truth.n == 1:
        drawing.warning = "One point has no spread: every ML variance is 0, and there is nothing to correct."
    return drawing


def _average_facts(frame: Frame) -> dict[str, str]:
    bias = frame[BIAS]
    ml, unbiased = bias.variance_ml.at(0), bias.variance_unbiased.at(0)
    return marks.truth_facts(bias.truth) | {
        "repeats": f"{bias.repeats:,}",
        "average_ml": with_error(ml.simulated, ml.standard_error),
        "average_unbiased": with_error(unbiased.simulated, unbiased.standard_error),
    }


def _three_numbers(frame: Frame) -> list[KeyNumber]:
    return [
        KeyNumber(
            f"Sample {index + 1}: ML variance",
            number(sample.fit.variance_ml, 4),
            f"{number(sample.mean_square, 4)} about μ · "
            + marks.truth_text(sample.truth, sample.truth.variance),
            "ml",
            f"three_samples[{index}].fit.variance_ml",
        )
        for index, sample in enumerate(frame[THREE_SAMPLES])
    ]


def _one_of_three(which: int, frame: Frame) -> Drawing:
    samples = frame[THREE_SAMPLES]
    sample, truth = samples[which], samples[which].truth
    across = marks.x_axis(truth, *(each.points for each in samples))
    up = marks.density_axis(truth, *(each.fit.sd_ml for each in samples), most=3.5)
    drawing = Drawing(
        Axis(truth.name if truth.origin else "", across.span, origin=truth.origin),
        Axis("", (up.span[0] * 2, up.span[1]), names=()),
    )
    drawing.title = marks.assuming(truth, f"Sample {which + 1}")
    marks.true_density(drawing, truth, legend=which == 0)
    drawing.post("", truth.centre, GUIDE.but(colour="ink"))
    drawing.post("", sample.fit.mean, GUIDE.but(colour="ml"))
    marks.bell(drawing, "ML fit", sample.fit.mean, sample.fit.sd_ml, ML, legend=which == 0)
    marks.sample_points(
        drawing, sample, lambda s, points: edits.with_sample(s, samples, which, points), which == 0
    )
    return drawing


def _bars(frame: Frame) -> Drawing:
    samples = frame[THREE_SAMPLES]
    truth = samples[0].truth
    end = up_to(max(truth.variance, *(sample.mean_square for sample in samples)))[1]
    drawing = Drawing(Axis("mean of (x − μ)²", (0, end)), Axis("", (2.5, -0.5), names=("1", "2", "3")))
    for index, sample in enumerate(samples):
        kept, whole, top = (
            sample.fit.variance_ml,
            sample.mean_square,
            index + np.array([-0.1, -0.1, 0.14, 0.14]),
        )
        drawing.shape("ML variance", [0, kept, kept, 0], top, ML)
        drawing.shape("Lost: (ML mean − μ)²", [kept, whole, whole, kept], top, wash(GUIDE, 0.7))
        text = f"{number(whole, 3)} = {number(kept, 3)} + {number(sample.miss, 3)}"
        drawing.notes(end / 2, index - 0.24, [text], "ink", backed=True)
    rungs = np.arange(3)
    drawing.sticks(
        f"{marks.truth_name(truth)} σ²", (truth.variance, rungs - 0.14), (truth.variance, rungs + 0.2), TRUTH
    )
    return drawing


AVERAGE = View(
    id="bias-average",
    title="Average fit",
    experiments=(BIAS,),
    controls=CONTROLS,
    key_numbers=_average_numbers,
    layout=Panel("The fit averaged over many samples", _average),
    facts=_average_facts,
)
SAMPLES = View(
    id="bias-samples",
    title="Three samples",
    experiments=(THREE_SAMPLES,),
    controls={
        "Data": ("source", "column"),
        "Experiment": ("n", "seed"),
        "True distribution": marks.TRUTH_CONTROLS,
    },
    key_numbers=_three_numbers,
    layout=row(
        stack(
            *(Panel(f"Sample {i + 1}", partial(_one_of_three, i), 9 if i else 10) for i in range(3)), weight=2
        ),
        Panel("Where the variance goes", _bars),
    ),
    facts=lambda frame: marks.sample_facts(frame[THREE_SAMPLES][0]),
    edited="samples",
)
