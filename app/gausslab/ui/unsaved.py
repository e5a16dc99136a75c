"""Keeps track of work that no setting or file could bring back: edited points, exclusions, pasted data."""

from weakref import WeakSet

from gausslab.scenario.scenario import Scenario
from gausslab.tables.table import Table


class Unsaved:
    """Work that a new sample or a lesson sets aside is still held here, since Undo can reach it."""

    def __init__(self) -> None:
        self.scenario: Scenario | None = None  # the latest one that held unsaved work
        self.pasted: WeakSet[Table] = WeakSet()
        self._safe: set[tuple[str, object]] = set()

    def watch(self, scenario: Scenario) -> None:
        if self.holds(scenario):
            self.scenario = scenario

    def undone(self, before: Scenario) -> None:
        """Taking work back is a way of discarding it."""
        if self.scenario is before:
            self.scenario = None

    def holds(self, scenario: Scenario) -> bool:
        return bool(self._work(scenario) - self._safe)

    def settle(self, scenario: Scenario) -> None:
        """The scenario's work is in a file, or the user has let it go."""
        self._safe = self._work(scenario)
        if self.scenario and not self.holds(self.scenario):
            self.scenario = None

    def discard(self, current: Scenario) -> None:
        self._safe, self.scenario = self._work(current), None

    def describe(self) -> str:
        kinds = sorted({kind for kind, _ in self._work(self.scenario) - self._safe}) if self.scenario else []
        return " and ".join(f"your {kind}" for kind in kinds)

    def _work(self, scenario: Scenario) -> set[tuple[str, object]]:
        work: set[tuple[str, object]] = {
            ("edited points", points)
            for points in (scenario.points, scenario.samples, scenario.vectors)
            if points
        }
        if scenario.data is not None and scenario.data in self.pasted:
            work.add(("pasted data", scenario.data))
        if scenario.excluded:
            work.add(("excluded rows", (scenario.data, scenario.excluded)))
        return work
