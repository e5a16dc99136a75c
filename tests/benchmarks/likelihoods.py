"""Fits that have no closed form: bounds, and missing cells."""

import shutil
import sys

from tests.benchmarks.case import Case, ratio
from tests.benchmarks.measure import call, reported

WORK = "tests.benchmarks.likelihood_fits:"

CASES = [
    Case(
        "Censored: a million values with three detection limits",
        call(WORK + "censored"),
        ("scipy.stats.norm.fit", call(WORK + "censored_by_scipy")),
        (ratio(40),),
    )
]
if shutil.which("Rscript"):
    CASES.append(
        Case(
            "Missing cells: 100,000 × 10, a tenth missing",
            call(WORK + "incomplete"),
            ("lavaan", reported(WORK + "incomplete_by_lavaan")),
            (ratio(10),),
        )
    )
else:
    print("The case of missing cells is skipped: it needs Rscript, with lavaan.", file=sys.stderr)
