"""A case, its targets, and its row in the table."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.benchmarks.measure import Measure, Timing

HEADER = (
    "| Case | Time | Peak memory | Baseline | Its time | Its memory | Ratio | Target |\n" + "|---" * 8 + "|"
)

# From GaussLab's timing and the baseline's: what is asked, and whether it is met.
Target = Callable[[Timing, Timing | None], tuple[str, bool]]


def ratio(least: float) -> Target:
    return lambda ours, baseline: (f"ratio ≥ {least:.3g}", baseline.seconds / ours.seconds >= least)


def within(seconds: float) -> Target:
    return lambda ours, _: (f"≤ {_time(seconds)}", ours.seconds <= seconds)


def memory(mebibytes: float, beyond: Measure | None = None) -> Target:
    """A limit on the peak, or on what it adds to the peak of `beyond`."""

    def check(ours: Timing, _: Timing | None) -> tuple[str, bool]:
        limit = mebibytes + (beyond().mebibytes if beyond else 0)
        return f"≤ {limit:.0f} MiB", ours.mebibytes <= limit

    return check


def same_memory(ours: Timing, baseline: Timing) -> tuple[str, bool]:
    return "memory within 10%", ours.mebibytes <= 1.1 * baseline.mebibytes


@dataclass(frozen=True)
class Case:
    name: str
    ours: Measure
    baseline: tuple[str, Measure] | None = None  # with its name
    targets: tuple[Target, ...] = ()
    needs: tuple[Measure, ...] = ()  # run first, to write files into the working folder

    def run(self) -> tuple[str, bool]:
        """Gives the row, and whether every target is met."""
        for need in self.needs:
            need()
        ours, baseline = self.ours(), self.baseline and self.baseline[1]()
        beside = [""] * 4
        if baseline:
            beside = [self.baseline[0], *_cells(baseline), f"{baseline.seconds / ours.seconds:.3g}"]
        verdicts = [target(ours, baseline) for target in self.targets]
        said = "; ".join(f"{asked}: {'met' if met else '**missed**'}" for asked, met in verdicts)
        return f"| {' | '.join([self.name, *_cells(ours), *beside, said])} |", all(met for _, met in verdicts)


def _cells(timing: Timing) -> list[str]:
    return [_time(timing.seconds), f"{timing.mebibytes:.0f} MiB"]


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"
