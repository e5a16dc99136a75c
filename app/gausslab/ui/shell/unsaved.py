"""Keeps track of work that no setting or file could bring back: edited points, exclusions, pasted data."""

from weakref import WeakSet

from gausslab.scenario.scenario import SETTINGS, Scenario
from gausslab.tables.table import Table


class Unsaved:
    """Work that a new sample or a lesson sets aside is still held here, since Undo can reach it."""

    def __init__(self) -> None:
        self.pasted: WeakSet[Table] = WeakSet()
        self._held: dict[str, Scenario] = {}  # for each kind of work, the latest scenario that had it unsaved
        self._safe: set[tuple[str, object]] = set()

    @property
    def scenarios(self) -> list[Scenario]:
        return list({id(scenario): scenario for scenario in self._held.values()}.values())

    def watch(self, scenario: Scenario) -> None:
        self._held |= dict.fromkeys(self._kinds(scenario), scenario)

    def release(self, scenario: Scenario) -> None:
        """Its work is in a file, or the user has undone it or let it go."""
        self._held = {kind: held for kind, held in self._held.items() if held is not scenario}

    def settle(self, scenario: Scenario) -> None:
        """From now on only changes to this scenario's work count."""
        self._safe = self._work(scenario)
        self._held = {kind: held for kind, held in self._held.items() if kind in self._kinds(held)}

    def describe(self, scenario: Scenario) -> str:
        """Empty if the scenario has no unsaved work."""
        return " and ".join(f"your {kind}" for kind in self._kinds(scenario))

    def _kinds(self, scenario: Scenario) -> list[str]:
        return sorted({kind for kind, _ in self._work(scenario) - self._safe})

    def _work(self, scenario: Scenario) -> set[tuple[str, object]]:
        work: set[tuple[str, object]] = {
            (setting.work, (scenario.data if setting.reset_by else None, getattr(scenario, name)))
            for name, setting in SETTINGS.items()
            if setting.work and getattr(scenario, name) != setting.default
        }
        if scenario.data is not None and scenario.data in self.pasted:
            work.add(("pasted data", scenario.data))
        return work
