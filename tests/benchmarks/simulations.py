"""Cases for the simulations, through the Python API and the command line."""

from tests.benchmarks.case import Case, memory, ratio, same_memory, within
from tests.benchmarks.measure import call, command, reported, script

NAMES = {"sequential": "Python loop", "multivariate": "multivariate_normal, batched products"}


def api(name, function, *targets, baseline=None, **settings):
    baseline = baseline or (NAMES.get(function, "textbook numpy"), f"textbook:{function}")
    theirs = call(f"tests.benchmarks.{baseline[1]}", **settings)
    return Case(f"API: {name}", call(f"gausslab:{function}", **settings), (baseline[0], theirs), targets)


def cli(line, function, **settings):
    code = f"from tests.benchmarks.textbook import {function}; {function}(**{settings})"
    return Case(f"CLI: {line}", command(line), (NAMES.get(function, "textbook numpy"), script(code)))


def tenfold(line, usual, *targets):
    more, fewer = (command(f"{line} {count:g}") for count in (10 * usual, usual))
    name = f"CLI, tenfold: {line} {10 * usual:.0e}".replace("e+0", "e")
    return Case(name, more, ("a tenth of it", fewer), (ratio(0.1), same_memory, *targets))


CASES = [
    api("bias curve, N = 2…50, M = 1e5", "bias", ratio(40), n=2, max_n=50, repeats=1e5),
    api("bias, N = 2, M = 1e7", "bias", ratio(5), n=2, repeats=1e7),
    api("bias, N = 3, M = 1e7", "bias", ratio(5), n=3, repeats=1e7),
    api("bias, N = 5, M = 1e4", "bias", n=5, repeats=1e4),
    api("bias, N = 700, M = 35,000", "bias", n=700, repeats=35_000),
    api("bias, N = 2e6, M = 12", "bias", n=2e6, repeats=12),
    api("converge, N = 1e8", "converge", ratio(5), max_n=1e8),
    api("converge, N = 1e8", "converge", ratio(2), baseline=("numba.prange", "compiled:converge"), max_n=1e8),
    api(
        "converge, N = 1e8", "converge", ratio(1 / 1.1), baseline=("only drawing", "textbook:fill"), max_n=1e8
    ),
    api("sequential, 1e7 steps", "sequential", ratio(6), n=1e7, power=0.7),
    api("sequential, 1e4 steps", "sequential", n=1e4, power=0.7),
    api("sequential, 1e4 steps, 1,000 runs", "sequential", n=1e4, power=0.7, runs=1000),
    api("sequential, 50 steps, 1e5 runs", "sequential", n=50, power=0.7, runs=10**5),
    api("multivariate, D = 5, N = 10, M = 1e6", "multivariate", ratio(5), dim=5, n=10, repeats=1e6),
    api("multivariate, D = 20, N = 30, M = 2e4", "multivariate", dim=20, n=30, repeats=2e4),
    api("multivariate, D = 100, N = 10, M = 5,000", "multivariate", dim=100, n=10, repeats=5000),
    api("multivariate, D = 100, N = 1e4, M = 20", "multivariate", dim=100, n=1e4, repeats=20),
    Case(
        "API: longest overrun of a time slice, in any experiment",
        reported("tests.benchmarks.slices:longest_overrun"),
        targets=(within(0.1),),
    ),
    cli("bias --n 2 --repeats 1e4", "bias", n=2, repeats=1e4),
    cli("bias --n 3 --repeats 1e7", "bias", n=3, repeats=1e7),
    cli("converge --max-n 1e8", "converge", max_n=1e8),
    cli("sequential --power 0.7 --n 1e7", "sequential", n=1e7, power=0.7),
    cli("multivariate --dim 5 --n 10 --repeats 1e6", "multivariate", dim=5, n=10, repeats=1e6),
    cli("multivariate --dim 100 --n 150 --repeats 1000", "multivariate", dim=100, n=150, repeats=1000),
    tenfold("converge --max-n", 1e8, memory(200)),
    tenfold("bias --n 3 --repeats", 1e7),
    tenfold("bias --repeats 10 --n", 1e6),
    tenfold("sequential --power 0.7 --n", 1e7),
    tenfold("multivariate --dim 5 --n 10 --repeats", 1e6),
]
