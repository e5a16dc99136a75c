"""`gausslab self-test`: shows that an installation or a build is whole, with no display."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from gausslab.cli.output import print_line
from gausslab.self_test import commands, experiments, files
from gausslab.self_test.expectations import Check


def run_checks() -> bool:
    return run(_every_check())


def run(checks: Iterable[tuple[str, Check]]) -> bool:
    """Prints a line for each. A failure does not stop the rest."""
    passed = failed = 0
    with TemporaryDirectory(prefix="gausslab-") as folder:
        for name, check in checks:
            try:
                check(Path(folder))
            except Exception as error:
                failed += 1
                print_line(f"FAIL  {name}: {type(error).__name__}: {error!s:.300}")
            else:
                passed += 1
                print_line(f"ok    {name}")
    print_line(f"{failed} of {passed + failed} checks failed." if failed else f"All {passed} checks hold.")
    return not failed


def _every_check() -> Iterator[tuple[str, Check]]:
    """Qt loads last, so that the rest is reported even where it cannot."""
    yield from (experiments.CHECKS | files.CHECKS | commands.CHECKS).items()
    from gausslab.self_test.painting import checks

    yield from checks()
