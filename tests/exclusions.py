"""Excluding a row, as a click on its point does."""

from gausslab.scenario import sheet
from gausslab.tables.editing import key_of


def toggled(scenario, place):
    """Excludes a row of the edited table, or restores it."""
    row = key_of(sheet.as_read(scenario), place), sheet.ROW
    change = sheet.with_restored if row[0] in scenario.excluded else sheet.with_excluded
    return change(scenario, [row])
