"""`python -m tests.benchmarks.first_paint` times the built program against a bare frozen pyqtgraph window.

Run packaging/build.py first; Linux with Xvfb only. The clock runs from the start of the process until a
colour is on the X screen: the blue of the controls for GaussLab's window, and vermilion for a result or the
bare curve.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.packaging.screen import CORRECTED, ML, running, virtual_screen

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


def seconds(program: Path, colours: dict[str, int], home: str) -> dict[str, float]:
    with virtual_screen() as screen:
        variables = {"PATH": os.defpath, "HOME": home, "DISPLAY": screen.display, "LANG": "C.UTF-8"}
        began, times = time.perf_counter(), {}
        with running([program], env=variables) as process:
            for name, colour in colours.items():
                screen.wait_for(process, [colour])
                times[name] = time.perf_counter() - began
        return times


def main() -> int:
    bare, built = freeze_bare(), ROOT / "dist/gausslab/gausslab"
    with TemporaryDirectory() as home:
        rounds = [
            seconds(bare, {"Bare pyqtgraph": ML}, home)
            | seconds(built, {"GaussLab's window": CORRECTED, "GaussLab's first result": ML}, home)
            for _ in range(ROUNDS + 1)
        ][1:]  # the first only fills the caches
    times = {name: [each[name] for each in rounds] for name in rounds[0]}
    ratios = {name: median(each) / median(times["Bare pyqtgraph"]) for name, each in times.items()}
    for name, each in times.items():
        print(
            f"{name}: median {median(each):.2f} s ({min(each):.2f} to {max(each):.2f}), {ratios[name]:.2f}×"
        )
    print(f"The target for the window is at most {TARGET}×.")
    return int(ratios["GaussLab's window"] > TARGET)


if __name__ == "__main__":
    sys.exit(main())
