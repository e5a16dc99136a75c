"""The numbers and the button that the pages of Data share."""

import math

from gausslab.core.normality import SHAPIRO_LIMIT, p_text
from gausslab.digits import NONE, number, percent, span
from gausslab.engine.scheduler import Frame
from gausslab.experiments.data.report import COLUMN_REPORT
from gausslab.pages.content import KeyNumber, Shown
from gausslab.pages.marks import DATA
from gausslab.pages.page import Button

EXCLUDED = DATA.but(colour="bad", symbol="x", size=8, opacity=0.7)
RESTORE = Button(
    "Restore excluded rows",
    "Click a point to see its row and exclude it. This brings all of them back. The file is never changed.",
    lambda remote, _: remote.edit(lambda scenario: scenario.but(excluded=())),
    lambda frame: bool(frame.scenario.excluded),
)


def column_numbers(frame: Frame) -> list[KeyNumber]:
    report, scenario = frame[COLUMN_REPORT], frame.scenario
    fit, intervals, level = report.fit, report.intervals, percent(scenario.level)
    unit = f" ({report.unit})" if report.unit else ""
    small = fit.n <= SHAPIRO_LIMIT
    p = (report.shape.shapiro if small else report.shape.jarque_bera).p
    numbers = [
        KeyNumber(
            f"Values of {report.name}",
            f"{fit.n:,}",
            f"{fit.missing:,} missing · {len(scenario.excluded):,} excluded",
            code="column_report.fit.n",
        ),
        KeyNumber(
            f"Mean{unit}",
            location(fit.mean, fit.sd_ml).text,
            f"{level}: {span(intervals.mean, 3)}",
            "ml",
            "column_report.fit.mean",
        ),
        KeyNumber(
            f"Corrected sd{unit}",
            number(fit.sd_corrected),
            f"{level}: {span(intervals.sd, 3)}",
            "corrected",
            "column_report.fit.sd_corrected",
        ),
        KeyNumber(
            "Is it Gaussian?",
            NONE if math.isnan(p) else p_text(p).replace("e-0", "e-").replace("-", "−"),
            "Shapiro–Wilk" if small else "Jarque–Bera",
            "bad" if p < 0.05 else "ink",
        ),
    ]
    if report.outside:
        fitted, predictive = (percent(share, 3) for share in report.outside)
        detail, code = f"{fitted} if the fit were exact", "100 * column_report.outside[1]"
        numbers.append(KeyNumber("Expected outside limits", predictive, detail, "corrected", code))
    return numbers


def location(value: float, sd: float) -> Shown:
    return Shown(value, number(value, 6, sd or abs(value) * 1e-16))


def facts(frame: Frame) -> dict[str, str]:
    report = frame[COLUMN_REPORT]
    return {
        "name": report.name,
        "n": f"{report.fit.n:,}",
        "mean_ml": location(report.fit.mean, report.fit.sd_ml).text,
        "variance_ml": number(report.fit.variance_ml),
        "variance_unbiased": number(report.fit.variance_unbiased),
        "level": percent(frame.scenario.level),
        "content": percent(frame.scenario.content),
        "mean_interval": span(report.intervals.mean, 3),
        "prediction_interval": span(report.intervals.prediction, 3),
    }
