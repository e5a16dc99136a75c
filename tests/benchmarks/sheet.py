"""Cases for the sheet, on ten million rows."""

from tests.benchmarks.case import Case, within
from tests.benchmarks.measure import reported

CASES = [
    Case(
        f"Sheet: {name}, 1e7 rows",
        reported(f"tests.benchmarks.sheet_probes:{probe}"),
        targets=(within(limit),),
    )
    for name, probe, limit in (
        ("a frame of scrolling (95%), sorted and all selected", "scrolling", 1 / 30),
        ("an entry to its repaint", "entry", 0.2),
        ("longest pause in a sort", "pause_in_sort", 0.2),
    )
]
