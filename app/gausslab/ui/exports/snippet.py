"""A Python program that gives the numbers on screen through the public API."""

import re

from gausslab.engine.scheduler import Frame
from gausslab.pages.page import Page


def snippet(page: Page, frame: Frame, table_code: str) -> str:
    """`table_code` is an expression that gives the scenario's table, if it has one."""
    scenario, numbers = frame.scenario, [number for number in page.key_numbers(frame) if number.code]
    settings = {name: repr(value) for name, value in scenario.changes().items()}
    if scenario.data is not None:
        settings["data"] = table_code
    lines = ["import gausslab", "", "scenario = gausslab.Scenario("]
    lines += [f"    {name}={value}," for name, value in settings.items()] + [")"]
    for experiment in page.experiments:
        name = experiment.name
        if any(re.search(rf"\b{name}\b", number.code) for number in numbers):
            status = frame.statuses[experiment]
            stop = f", stop_at={status.done}" if status.done < status.total else ""
            lines.append(f"{name} = gausslab.run({name!r}, scenario{stop})")
    lines += ["", *(f"print({number.label + ':'!r}, {number.code})" for number in numbers)]
    return "\n".join(lines) + "\n"
