"""The simulations that the API and the command line offer. Their keywords are the settings they read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gausslab.engine.experiment import Experiment
from gausslab.errors import InputError
from gausslab.experiments.data.joint import JOINT_DATA
from gausslab.experiments.data.selection import DATA
from gausslab.experiments.multivariate.covariance import COVARIANCE
from gausslab.experiments.one_sample.convergence import CONVERGENCE
from gausslab.experiments.repeated.bias import BIAS
from gausslab.experiments.sequential.traces import ENSEMBLE
from gausslab.experiments.truth import IN_VIEW
from gausslab.scenario.scenario import Scenario


@dataclass(frozen=True)
class Command:
    experiment: Experiment[Any]
    renamed: Mapping[str, str] = field(default_factory=dict)  # a setting's keyword, where that differs
    defaults: Scenario = field(default_factory=Scenario)

    @property
    def keywords(self) -> dict[str, str]:
        """The setting behind each. A command neither takes a table nor draws a pair of coordinates."""
        reads = (name for name in self.experiment.reads if name not in DATA + JOINT_DATA + IN_VIEW)
        return {self.renamed.get(name, name): name for name in reads}

    def scenario(self, given: Mapping[str, Any]) -> Scenario:
        keywords = self.keywords
        refuse_others(given, list(keywords))
        return self.defaults.but(**{keywords[keyword]: value for keyword, value in given.items()})


def refuse_others(given: Mapping[str, object], names: list[str]) -> None:
    """A setting that would have no effect is refused, not ignored."""
    if others := sorted(given.keys() - set(names)):
        raise InputError(f"There is no setting called {others[0][:40]!r} here. Use: {', '.join(names)}.")


COMMANDS = {
    "bias": Command(BIAS),
    "converge": Command(CONVERGENCE, {"draws": "max_n"}),
    "sequential": Command(ENSEMBLE, {"stream": "n"}, Scenario(power=1, runs=1)),
    "multivariate": Command(COVARIANCE),
}
