"""`python -m tests.benchmarks.first_paint` times the built program against a bare frozen pyqtgraph window.

Run packaging/build.py first; Linux with Xvfb only. The clock runs from the start of the process until a
vermilion curve is on the X screen, which for GaussLab means a window with a result in it.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.packaging.screen import ML, running, virtual_screen

ROOT = Path(__file__).parents[2]
ROUNDS, TARGET = 11, 1.6
BARE = f"""
import PySide6.QtOpenGL, PySide6.QtOpenGLWidgets, pyqtgraph
pyqtgraph.plot([1, 3, 2], pen=pyqtgraph.mkPen("#{ML:06x}", width=2))
pyqtgraph.exec()
"""


def freeze_bare() -> Path:
    """In the build's own environment, and with the same few Qt plugins as GaussLab."""
    folder = ROOT / "build/bare"
    folder.mkdir(exist_ok=True)
    (folder / "bare.py").write_text(BARE)
    command = [ROOT / "build/environment/bin/pyinstaller", "bare.py", "--noconfirm", "--log-level", "ERROR"]
    command += ["--additional-hooks-dir", ROOT / "packaging/hooks"]
    command += [f"--exclude-module={name}" for name in ("scipy", "pandas", "PySide6.QtTest", "setuptools")]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "dist/bare/bare"


def seconds(program: Path, home: str) -> float:
    with virtual_screen() as screen:
        variables = {"PATH": os.defpath, "HOME": home, "DISPLAY": screen.display, "LANG": "C.UTF-8"}
        began = time.perf_counter()
        with running([program], env=variables) as process:
            screen.wait_for(process, [ML])
            return time.perf_counter() - began


def main() -> int:
    programs = {"Bare pyqtgraph": freeze_bare(), "GaussLab": ROOT / "dist/gausslab/gausslab"}
    with TemporaryDirectory() as home:
        rounds = [[seconds(program, home) for program in programs.values()] for _ in range(ROUNDS + 1)]
    times = list(zip(*rounds[1:], strict=True))  # the first round only fills the caches
    for name, each in zip(programs, times, strict=True):
        print(f"{name}: median {statistics.median(each):.3f} s, from {min(each):.3f} to {max(each):.3f}")
    ratio = statistics.median(times[1]) / statistics.median(times[0])
    print(f"Ratio {ratio:.2f}; the target is at most {TARGET}.")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
