"""Measurements of the sheet in the real window. Each gives seconds."""

import random
import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gausslab.core.observations import Observations
from gausslab.tables.table import Column, Labels, Table
from tests.benchmarks.probes import window
from tests.ui.driver import rest, until

ROWS = 10**7


@contextmanager
def long_sheet():
    dice = np.random.default_rng(0)
    columns = tuple(Column(name, Observations(dice.normal(size=ROWS).round(5))) for name in "abc")
    sites = Labels("site", dice.integers(3, size=ROWS, dtype=np.int32), ("north", "south", "west"))
    table = Table("long.csv", columns, np.arange(2, ROWS + 2, dtype=np.int32), (sites,))
    with window() as app:
        app.show("data-sheet", data=table, columns=["a"])
        yield app.panel(0).sheet


def is_sorted(sheet):
    return "↑" in sheet.model.heading(0)


def scrolling():
    times, dice = [], random.Random(1)
    with long_sheet() as sheet:
        sheet.model.sort_by("a")
        until(lambda: is_sorted(sheet))
        sheet.table.selectAll()
        for _ in range(200):
            began = time.perf_counter()
            sheet.table.verticalScrollBar().setValue(dice.randrange(ROWS))  # every cell in sight is new
            QApplication.processEvents()
            times.append(time.perf_counter() - began)
    return float(np.quantile(times, 0.95))


def entry():
    """The median, while the fit for the entry before is still under way."""
    times = []
    with long_sheet() as sheet:
        sheet.table.go_to(ROWS // 2, 0)
        for value in range(7):
            sheet.table.begin(str(value))
            began = time.perf_counter()
            QTest.keyClick(sheet.table.editor, Qt.Key.Key_Return)
            sheet.table.viewport().repaint()
            times.append(time.perf_counter() - began)
            rest(500)
    return float(np.median(times))


def pause_in_sort():
    with long_sheet() as sheet:
        ticks = [time.perf_counter()]
        sheet.model.sort_by("a")
        until(lambda: ticks.append(time.perf_counter()) or is_sorted(sheet))
    return float(np.diff(ticks).max())
