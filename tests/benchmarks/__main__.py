"""`python -m tests.benchmarks [WORD]...` prints a Markdown table of the cases whose names hold any WORD.

To add cases, write a module with a list CASES and name it in MODULES. Keep heavy imports out of it: a child
process's peak memory starts at this one's. Runs on Linux and macOS.
"""

import os
import sys
import tempfile
from contextlib import chdir

from tests.benchmarks import fitting, following, likelihoods, sheet, simulations, window
from tests.benchmarks.case import HEADER

MODULES = (simulations, fitting, likelihoods, window, sheet, following)


def main(words: list[str]) -> int:
    cases = [case for module in MODULES for case in module.CASES]
    chosen = [case for case in cases if any(word.lower() in case.name.lower() for word in words or [""])]
    if not chosen:
        sys.exit("No case matches. They are:\n" + "\n".join(f"  {case.name}" for case in cases))
    print(
        f"Best of several runs on {os.cpu_count()} cores. The ratio is the baseline's time over GaussLab's.\n"
    )
    print(HEADER)
    missed = 0
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for case in chosen:
            row, met = case.run()
            missed += not met
            print(row, flush=True)
    print(f"\n{missed} of {sum(bool(case.targets) for case in chosen)} cases with a target missed it.")
    return 1 if missed else 0


sys.exit(main(sys.argv[1:]))
