"""The controls of one page. Only those that affect it, as it is set now, are shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from gausslab.errors import InputError
from gausslab.experiments.truth import dimension
from gausslab.pages.page import Button, Page
from gausslab.scenario.parameters import Choice, Matrix, Switch
from gausslab.scenario.scenario import PARAMETERS, Scenario
from gausslab.ui.controls.data import ColumnControl, ColumnsControl, CoordinateControl, SourceControl
from gausslab.ui.controls.fields import ChoiceControl, Control, MatrixControl, NumberControl, SwitchControl
from gausslab.ui.controls.schedule import ConditionsControl, ReadyControl
from gausslab.ui.shell.session import Session
from gausslab.ui.widgets import button, column, label

_ALIASES = {
    "joint_variance": "variance",
    "simulated_stream": "stream",
}  # the same setting, shown at other times
_FROM_STRUCTURE = {"dim", "correlation", "joint_variance", "second_variance"}
_FROM_TRUTH = {
    "mean",
    "variance",
    "n",
    "stream",
    "population",
    "jump",
    "structure",
    "covariance",
    "second_mean",
}


def applies(name: str, scenario: Scenario) -> bool:
    if name in ("across", "up") and dimension(scenario) <= 2:
        return False
    if name == "start_variance":
        return not scenario.known_variance
    if scenario.data is not None:
        return name not in _FROM_TRUTH | _FROM_STRUCTURE
    if scenario.view.startswith("data") or name in ("column", "columns", "order"):
        return name == "source"
    if scenario.structure == "typed":
        return name not in _FROM_STRUCTURE
    return name != "covariance"


class ButtonsControl(Control):
    def __init__(self, session: Session, declared: tuple[Button, ...]) -> None:
        super().__init__(session)
        self.buttons = {each: button(each.label, each.help, partial(self._act, each)) for each in declared}
        line = QHBoxLayout()
        line.setSpacing(5)
        for widget in self.buttons.values():
            line.addWidget(widget)
        self.body.addLayout(line)

    def follow(self) -> None:
        for declared, widget in self.buttons.items():
            widget.setEnabled(self._enabled(declared))

    def _enabled(self, declared: Button) -> bool:
        try:
            return self.session.shown is not None and declared.enabled(self.session.shown)
        except InputError:
            return False

    def _act(self, declared: Button) -> None:
        if self.session.shown and self._enabled(declared):
            declared.act(self.session, self.session.shown)


class Sidebar(QWidget):
    def __init__(self, page: Page, session: Session, choose_source: Callable[[str], None]) -> None:
        super().__init__()
        self._session, self._choose_source = session, choose_source
        self.controls: dict[str, Control] = {}
        self._sections: list[tuple[QLabel, list[str]]] = []
        layout = column(self, spacing=6)
        layout.setContentsMargins(11, 3, 11, 8)
        for title, entries in page.controls.items():
            heading = label(title, "section")
            heading.setContentsMargins(0, 7, 0, 0)
            layout.addWidget(heading)
            names = [entry if isinstance(entry, str) else entry[0].label for entry in entries]
            self._sections.append((heading, names))
            for name, entry in zip(names, entries, strict=True):
                self.controls[name] = self._make(entry)
                layout.addWidget(self.controls[name])
        layout.addStretch(1)

    def sync(self) -> None:
        for heading, names in self._sections:
            shown = [name for name in names if applies(name, self._session.scenario)]
            heading.setVisible(bool(shown))
            for name in names:
                self.controls[name].setVisible(name in shown)
            for name in shown:
                self.controls[name].sync()

    def follow(self) -> None:
        for control in self.controls.values():
            control.follow()

    def _make(self, entry: str | tuple[Button, ...]) -> Control:
        session = self._session
        if not isinstance(entry, str):
            return ButtonsControl(session, entry)
        special: dict[str, Callable[[], Control]] = {
            "source": lambda: SourceControl(session, self._choose_source),
            "column": lambda: ColumnControl(session, grouping=False),
            "group": lambda: ColumnControl(session, grouping=True),
            "columns": lambda: ColumnsControl(session),
            "across": lambda: CoordinateControl(session, "across"),
            "up": lambda: CoordinateControl(session, "up"),
            "ready": lambda: ReadyControl(session),
            "conditions": lambda: ConditionsControl(session),
        }
        if entry in special:
            return special[entry]()
        name = _ALIASES.get(entry, entry)
        parameter = PARAMETERS[name]
        if isinstance(parameter, Choice):
            return ChoiceControl(session, name, parameter)
        kinds: dict[type, Callable[[Session, str], Control]] = {Matrix: MatrixControl, Switch: SwitchControl}
        return kinds.get(type(parameter), NumberControl)(session, name)


def settings_shown(page: Page, scenario: Scenario) -> list[str]:
    """The names of the plain settings that the page offers now."""
    entries = [entry for section in page.controls.values() for entry in section if isinstance(entry, str)]
    names = [_ALIASES.get(entry, entry) for entry in entries if applies(entry, scenario)]
    return [name for name in names if name in PARAMETERS and name not in ("columns", "group")]
