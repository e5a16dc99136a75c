"""Puts a followed source's later table in the place of the earlier one."""

from contextlib import suppress

from gausslab.errors import InputError
from gausslab.pages import edits
from gausslab.scenario.growth import has_same_readings, keeps_work, starts_with
from gausslab.scenario.rereading import carried_over
from gausslab.scenario.scenario import Scenario
from gausslab.tables.table import Table
from gausslab.ui.session import Session

_FEW_ROWS = 200  # up to here, further rows may change which columns look like measurements


def grow(session: Session, old: Table, new: Table, same_lines: bool) -> bool:
    """False, with nothing changed, if `new` has other readings or the user's work would not survive.

    `same_lines` says that the source is known only to have been added to.
    """
    scenario = session.document.latest_with(old)
    if scenario is None or not (same_lines or has_same_readings(scenario, new)):
        return False
    same_rows = old.named.keys() == new.named.keys() and starts_with(new, old)
    first, later = (
        (edits.with_table(scenario, old), edits.with_table(scenario, new))
        if len(old.lines) < _FEW_ROWS
        else (scenario, scenario)
    )

    def revise(earlier: Scenario) -> Scenario | None:
        grown = _with_later_table(earlier, new, same_rows)
        with suppress(InputError):  # the column goes by another name
            if earlier.group == first.group != later.group:
                grown = grown.but(group=later.group)
            if earlier.columns == first.columns != later.columns:
                grown = edits.with_columns(grown, list(later.columns))
        return grown if keeps_work(earlier, grown) else None

    if revise(scenario) is None:
        return False
    session.grow(old, new, revise)
    return True


def replace(session: Session, new: Table) -> bool:
    """One step, which sets aside the work on the table on screen. Gives whether there was any unsaved."""
    old = session.scenario
    assert old.data
    scenario = edits.with_table(old, new)
    if old.data.named.keys() == new.named.keys():
        scenario = carried_over(old, scenario, same_lines=False)
    aside = session.document.lost_by(scenario)
    session.document.begin(scenario)
    session.open(scenario)
    return bool(aside)


def _with_later_table(old: Scenario, table: Table, same_rows: bool) -> Scenario:
    if same_rows:
        with suppress(InputError):  # a chosen column has turned out to be text
            return old.but(data=table)
    return carried_over(old, edits.with_table(old, table), same_lines=True)
