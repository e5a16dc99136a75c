"""Measurements of following a file in the real window. Each gives seconds."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from gausslab.tables.reading.live.sources import File
from tests.benchmarks.probes import repainted, window
from tests.ui.driver import rest, until

# Each row holds the time at which it was written.
INSTRUMENT = """
import random, sys, time
rate, seconds = int(sys.argv[2]), int(sys.argv[3])
with open(sys.argv[1], "a") as file:
    began = time.time()
    for tick in range(seconds * 100):
        time.sleep(max(began + tick / 100 - time.time(), 0))
        file.write("".join(f"{time.time():.4f},{random.gauss(20, 2):.3f}\\n" for _ in range(rate // 100)))
        file.flush()
"""


@contextmanager
def _following(view, rows):
    path, dice = Path("followed.csv").absolute(), np.random.default_rng(1)
    with path.open("w") as file:
        file.write("time,mass\n")
        for start in range(0, rows, 1000):
            file.write(
                "".join(f"{i}.5,{x:.3f}\n" for i, x in enumerate(dice.normal(20, 2, 1000).tolist(), start))
            )
    with window() as app:
        app.window.documents.follow(File(path))
        until(lambda: app.scenario.data)
        app.show(view, columns=["mass"])
        yield app, path


def _drawn(app):
    return app.window.board.frame.scenario.data


def row_latency(view, rows, counted=False):
    """The median time until a new row is painted in the results, or `counted` in the status bar."""
    times = []
    with _following(view, rows) as (app, path):
        for total in range(rows + 1, rows + 10):
            rest(300 + total % 10 * 4)
            with path.open("a") as file:
                file.write(f"{total}.5,20.125\n")
            began = time.perf_counter()
            if counted:
                until(lambda total=total: f"{total:,}" in app.window.source_line.text.text())
                app.window.source_line.repaint()
                times.append(time.perf_counter() - began)
            until(lambda total=total: len(_drawn(app).lines) == total and app.session.settled)
            repainted(app)
            if not counted:
                times.append(time.perf_counter() - began)
    return float(np.median(times))


def idle_cpu():
    with _following("data-order", 1000):
        rest(1500)
        began = time.process_time()
        rest(3000)
        return time.process_time() - began


def lag(view, rate, seconds):
    """The greatest age of the newest row that is drawn, while another process writes `rate` rows a second."""
    ages = []
    with _following(view, 1000) as (app, path):
        with subprocess.Popen([sys.executable, "-c", INSTRUMENT, path, str(rate), str(seconds)]) as writer:
            until(lambda: len(_drawn(app).lines) > 1000)
            while writer.poll() is None:
                ages.append(time.time() - _drawn(app).numbers("time")[-1])
                rest(20)
        until(lambda: len(_drawn(app).lines) == 1000 + rate * seconds)
    return max(ages)
