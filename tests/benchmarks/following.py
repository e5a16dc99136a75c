"""Cases for following a file."""

from tests.benchmarks.case import Case, within
from tests.benchmarks.measure import reported

LIVE = "tests.benchmarks.live"
VIEWS = ("sequential-traces", "data-order")
SIZES = {"1e3": 10**3, "1e5": 10**5, "1e7": 10**7}

CASES = [
    *(
        Case(
            f"Follow: a row after {size} to repaint, {view}",
            reported(f"{LIVE}:row_latency", view, rows),
            targets=(within(0.2),),
        )
        for view in VIEWS
        for size, rows in SIZES.items()
    ),
    Case(
        "Follow: a row after 1e7 to the status bar's count",
        reported(f"{LIVE}:row_latency", VIEWS[0], 10**7, counted=True),
        targets=(within(0.2),),
    ),
    *(
        Case(
            f"Follow: greatest lag in a minute of 10,000 rows a second, {view}",
            reported(f"{LIVE}:lag", view, 10_000, 60),
            targets=(within(1),),
        )
        for view in VIEWS
    ),
    Case("Follow: processor time in 3 idle seconds", reported(f"{LIVE}:idle_cpu"), targets=(within(0.005),)),
]
