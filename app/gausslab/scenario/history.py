"""Undo and redo, as a list of scenarios."""

from collections import deque

from gausslab.scenario.scenario import Scenario

_STEPS = 200
_TABLES = 3  # earlier steps are forgotten once they keep more tables than this in memory


class History:
    """Moving to another view is not a step, so undo leaves the user where they are."""

    def __init__(self, scenario: Scenario) -> None:
        self.current = scenario
        self.past: deque[Scenario] = deque(maxlen=_STEPS)
        self.future: list[Scenario] = []
        self._gesture: object = None

    def record(self, scenario: Scenario, gesture: object = None) -> None:
        """Changes that follow each other with the same `gesture`, other than None, make one step."""
        if scenario.but(view=self.current.view) != self.current:
            if gesture is None or gesture != self._gesture:
                self.past.append(self.current)
            self._gesture = gesture
            self.future.clear()
            while (
                scenario.data is not self.current.data
                and len({each.data for each in self.past} - {None}) > _TABLES
            ):
                self.past.popleft()
        self.current = scenario

    def undo(self) -> None:
        if self.past:
            self.future.append(self.current)
            self._go(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.current)
            self._go(self.future.pop())

    def _go(self, scenario: Scenario) -> None:
        self.current, self._gesture = scenario.but(view=self.current.view), None
