"""Every page, and every experiment that some page shows."""

from importlib import import_module
from typing import Any

from gausslab.engine.experiment import Experiment
from gausslab.experiments.repeated.bias import BIAS_CURVE
from gausslab.pages.page import Page
from gausslab.scenario.scenario import VIEWS


def module_of(id: str) -> str:
    """The page "bias-curves" is in bias/curves.py, and "overview" in overview/overview.py."""
    words = id.split("-")
    return f"gausslab.pages.{words[0]}.{words[-1]}"


PAGES: dict[str, Page] = {id: import_module(module_of(id)).PAGE for id in VIEWS}
TABS = tuple(dict.fromkeys(page.tab for page in PAGES.values()))


def pages(tab: str) -> list[Page]:
    return [page for page in PAGES.values() if page.tab == tab]


# `gausslab.run` also has the Overview's curve for any population.
EXPERIMENTS: dict[str, Experiment[Any]] = {
    experiment.name: experiment for page in PAGES.values() for experiment in page.experiments
} | {BIAS_CURVE.name: BIAS_CURVE}
