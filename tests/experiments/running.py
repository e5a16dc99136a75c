"""Ways to run an experiment and to compare its snapshots."""

from dataclasses import fields, is_dataclass

import numpy as np

from gausslab.core.observations import Observations
from gausslab.engine.cache import Cache
from gausslab.engine.experiment import Inputs
from gausslab.engine.pool import open_pool
from gausslab.experiments.data.selection import Selection
from gausslab.tables.table import Column, Table


def leaves(value, path=""):
    """Every array, number and text in a snapshot, by its path."""
    if is_dataclass(value) and not isinstance(value, Selection):
        value = {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, list | tuple):
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        return {path: value}
    return {key: leaf for name, part in value.items() for key, leaf in leaves(part, f"{path}.{name}").items()}


def assert_same_digits(actual, expected):
    found, wanted = leaves(actual), leaves(expected)
    assert found.keys() == wanted.keys()
    for path, leaf in wanted.items():
        if not isinstance(leaf, Selection):
            np.testing.assert_array_equal(found[path], leaf, err_msg=path)


def inputs_for(experiment, scenario):
    return Inputs(scenario, experiment.reads, Cache())


def in_slices(experiment, scenario, threads, stops):
    """Suspends the work wherever it can be, reads a snapshot at each stop, and gives the last."""
    with open_pool(threads) as pool, np.errstate(all="ignore"):
        inputs = inputs_for(experiment, scenario)
        run, total = experiment.plan(inputs).start(), experiment.total(inputs)
        for goal in [*(stop for stop in stops if stop < total), total]:
            while run.done < goal:
                run.advance(goal, pool, 0)
            assert run.done == goal
            snapshot = experiment.read(run, inputs)
        return snapshot


def z_scores(estimate):
    return (estimate.simulated - estimate.theory) / estimate.standard_error


def assert_honest_errors(scores):
    """Over independent seeds (the first axis), each quantity's z-scores have mean 0 and spread 1."""
    scores, seeds = np.array(scores), len(scores)
    assert np.abs(scores.mean(axis=0)).max() < 4.2 / np.sqrt(seeds)
    assert np.abs(np.log(scores.std(axis=0, ddof=1))).max() < 4.2 / np.sqrt(2 * seeds)


def table_of(labels=(), **columns):
    made = tuple(Column(name, Observations(np.array(values, float))) for name, values in columns.items())
    return Table("test.csv", made, np.arange(2, len(made[0].values) + 2, dtype=np.int32), labels)


def assert_standard_error(actual, plain, repeats, **tolerance):
    """That of a few repetitions is widened, and test_few_repetitions.py holds it to its coverage."""
    if repeats < 100:
        assert np.all(actual >= plain * (1 - 1e-6))
    else:
        np.testing.assert_allclose(actual, plain, **tolerance)
