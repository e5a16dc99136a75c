"""What a page shows, worked out with no window."""

import numpy as np

from gausslab import InputError
from gausslab.engine.scheduler import final_frame
from gausslab.pages.catalogue import PAGES
from gausslab.pages.content import Words
from gausslab.pages.page import panels


def shown(scenario, paused_at=None):
    """The key numbers of the scenario's page, and what is in each panel, by the panel's own title."""
    page = PAGES[scenario.view]
    frame, contents = final_frame(scenario, page.experiments, paused_at), {}
    assert not frame.faults
    with np.errstate(all="ignore"):
        for panel in panels(page.layout):
            try:
                contents[panel.title] = panel.draw(frame)
            except InputError as error:
                contents[panel.title] = Words.explaining(error)
        try:
            return page.key_numbers(frame), contents
        except InputError:
            return [], contents


def named(scenario, panel):
    return {mark.name: mark for mark in shown(scenario)[1][panel].marks}
