"""Controls for the Robbins–Monro gain: ready settings, and the three conditions."""

from dataclasses import astuple

from gausslab.experiments.sequential.robbins_monro import schedule_of
from gausslab.pages.sequential.ready import READY
from gausslab.ui.controls.fields import Control
from gausslab.ui.controls.inputs import Chooser
from gausslab.ui.session import Session
from gausslab.ui.widgets import describe, label, set_kind

_CONDITIONS = (
    ("Gains shrink to 0", "If not, it never settles."),
    ("Their sum is infinite", "If not, it can stall short."),
    ("Their squares' sum is finite", "If not, noise may not die out."),
)


class ReadyControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chooser = Chooser("Ready settings", "Gains that show one way to succeed or fail.")
        self.chooser.setPlaceholderText("Your own")
        self.chooser.activated.connect(self._chosen)
        self.body.addWidget(self.chooser)

    def sync(self) -> None:
        scenario = self.session.scenario
        offered = {name: name for name, ready in READY.items() if not (ready["jump"] and scenario.data)}
        matching = (
            name for name in offered if all(getattr(scenario, key) == v for key, v in READY[name].items())
        )
        self.chooser.offer(offered, next(matching, ""))

    def _chosen(self) -> None:
        self.session.edit(lambda scenario: scenario.but(**READY[self.chooser.currentData()]), replay=True)


class ConditionsControl(Control):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.lights = [label(kind="met") for _ in _CONDITIONS]
        for light, (name, without) in zip(self.lights, _CONDITIONS, strict=True):
            describe(light, name, without)
            self.body.addWidget(light)
            self.body.addWidget(label(without, "quiet", wrap=True))

    def sync(self) -> None:
        met = astuple(schedule_of(self.session.scenario).conditions)
        for light, (name, _), holds in zip(self.lights, _CONDITIONS, met, strict=True):
            light.setText(f"{'✓' if holds else '✗'} {name}")
            light.setAccessibleName(f"{name}: {'met' if holds else 'broken'}")
            set_kind(light, "met" if holds else "broken")
