"""Puts a followed source's later table in the place of the earlier one."""

from contextlib import suppress
from functools import partial

from gausslab.errors import InputError
from gausslab.pages import edits
from gausslab.scenario.growth import has_same_readings, keeps_work, starts_with
from gausslab.scenario.rereading import carried_over, is_alike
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
    revise = partial(_grown, new, old.named.keys() == new.named.keys() and starts_with(new, old))
    if revise(scenario) is None:
        return False
    session.grow(old, new, revise)
    return True


def replace(session: Session, new: Table) -> bool:
    """One step, which sets aside the work on the table on screen. Gives whether there was any unsaved."""
    old = session.scenario
    assert old.data
    scenario = edits.with_table(old, new)
    if is_alike(old.data, new) or old.data.named.keys() == new.named.keys():
        scenario = carried_over(old, scenario, same_lines=False)
    aside = session.document.lost_by(scenario)
    session.document.begin(scenario)
    session.open(scenario)
    return bool(aside)


def _grown(table: Table, same_rows: bool, old: Scenario) -> Scenario | None:
    grown = None
    if same_rows:
        with suppress(InputError):  # a chosen column has turned out to be text
            grown = old.but(data=table)
    grown = grown or carried_over(old, edits.with_table(old, table), same_lines=True)
    assert old.data
    if len(old.data.lines) < _FEW_ROWS:
        before, now = edits.with_table(old, old.data), edits.with_table(old, table)
        if old.group == before.group:
            grown = grown.but(group=now.group)
        if old.columns == before.columns:
            grown = edits.with_columns(grown, list(now.columns))
    return grown if keeps_work(old, grown) else None
