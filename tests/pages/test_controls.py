"""Every control that a page shows changes that page. A new page gets this test by being listed."""

import pytest

from gausslab import Scenario
from gausslab.pages.catalogue import PAGES
from gausslab.pages.edits import with_table
from gausslab.pages.spreadsheet import as_text, rows_of
from gausslab.scenario.parameters import Choice, Count, Matrix, Switch
from gausslab.scenario.scenario import PARAMETERS
from gausslab.tables.examples import read_example
from tests.pages.showing import shown

SMALL = Scenario(
    n=8,
    repeats=30,
    stream=30,
    draws=300,
    runs=5,
    max_n=9,
    dim=5,
    across=2,
    up=4,
    variance=3,
    second_variance=2,
    gain=0.5,
)
PENGUINS = with_table(SMALL, read_example("penguins")).but(across=2, up=4)
SOURCES = {
    "simulated": SMALL,
    "typed": SMALL.but(structure="typed", known_variance=True),
    "plain": SMALL.but(scaling="plain", offset=9),
    "data": PENGUINS,
    "shuffled": PENGUINS.but(order="shuffled"),
}


def picture(scenario):
    numbers, contents = shown(scenario)
    numbers = [number for number in numbers if number.label != "Draws per second"]
    return numbers, [(each.title, as_text(rows_of(each))) for each in contents.values()]


def another(name, scenario):
    parameter, value = PARAMETERS[name], getattr(scenario, name)
    if isinstance(parameter, Choice):
        return next(option for option in parameter.options if option != value)
    if isinstance(parameter, Switch):
        return not value
    if isinstance(parameter, Matrix):
        return [[3, 1], [1, 2]]
    if isinstance(parameter, Count):
        return 3 if name == "up" else value + 1
    return 0.9 * value if value else 2.5


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("view", PAGES)
def test_every_visible_control_changes_its_page(view, source):
    scenario = SOURCES[source].but(view=view)
    before = picture(scenario)
    names = set(PAGES[view].settings_shown(scenario)) - {"speed"}  # that changes only the pace
    idle = [name for name in names if picture(scenario.but(**{name: another(name, scenario)})) == before]
    assert not idle
