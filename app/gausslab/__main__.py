"""The process: `gausslab`, or `python -m gausslab`."""

import gc
import sys


def run() -> int:
    """Looking for cycles among the modules, as they load and at exit, takes a fifth of a short command."""
    gc.set_threshold(50_000)
    from gausslab.cli.main import main

    status = main()
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(run())
