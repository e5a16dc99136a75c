import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import gausslab
from gausslab import Scenario
from gausslab.core.populations import POPULATIONS
from gausslab.engine.streams import Purpose, source
from gausslab.experiments.repeated.repetitions import block
from tests.experiments.running import (
    assert_honest_errors,
    assert_same_digits,
    assert_standard_error,
    z_scores,
)

NAMES = ("mean_ml", "variance_ml", "variance_unbiased", "sd_corrected")

ESTIMATORS = ("unbiased", "ml", "least_error", "known_mean", "sd")


def samples(scenario, n):
    """The experiment's observations, all at once: (repetitions, n)."""
    start, blocks = 0, []
    while start < scenario.repeats:
        blocks.append(np.empty((n, block(start))))
        POPULATIONS[scenario.population].fill(source(scenario.seed, Purpose.REPETITIONS, start), blocks[-1])
        start += block(start)
    return scenario.mean + np.sqrt(scenario.variance) * np.hstack(blocks).T[: scenario.repeats]


def assert_average(estimate, values):
    assert_allclose(estimate.simulated, values.mean(), rtol=1e-8)
    assert_standard_error(estimate.standard_error, stats.sem(values), len(values), rtol=1e-8)


def test_reference_experiment_a():
    result = gausslab.bias(n=2, repeats=10_000, mean=3, variance=1, seed=7)
    for name, exact in zip(NAMES, (3, 0.5, 1, 0.7978845608), strict=True):
        estimate = getattr(result, name).at(0)
        assert estimate.theory == pytest.approx(exact, abs=1e-10)
        assert abs(z_scores(estimate)) < 3
    assert result.variance_ml.standard_error[0] == pytest.approx(0.5**0.5 / 100, rel=0.06)


@pytest.mark.parametrize(
    ("n", "max_n", "repeats", "population"),
    [(2, 12, 112_345, "gaussian"), (5, 400, 2345, "contaminated"), (140_000, 3, 12, "uniform")],
)
def test_every_estimator_matches_the_textbook_calculation(n, max_n, repeats, population):
    scenario = Scenario(n=n, max_n=max_n, repeats=repeats, population=population, mean=-2, variance=9)
    result = gausslab.run("estimator_curves", scenario)
    drawn = samples(scenario, result.n[-1])
    for row in (0, result.current, len(result.n) // 2, -1):
        x = drawn[:, : result.n[row]]
        assert_average(result.mean_ml.at(row), x.mean(axis=1))
        estimates = [x.var(axis=1, ddof=ddof) for ddof in (1, 0, -1)]
        estimates += [np.square(x + 2).mean(axis=1), x.std(axis=1, ddof=1)]
        for name, values in zip(ESTIMATORS, estimates, strict=True):
            ratio = values / (3 if name == "sd" else 9)
            assert_average(result.average(name).at(row), values)
            assert_average(result.measure(name, "bias").at(row), ratio - 1)
            assert_average(result.measure(name, "mse").at(row), np.square(ratio - 1))
            assert_allclose(result.measure(name, "variance").simulated[row], ratio.var(ddof=1))


@pytest.mark.parametrize("population", POPULATIONS)
def test_simulation_agrees_with_theory_over_many_seeds(population):
    scores = []
    for seed in range(40):
        scenario = Scenario(seed=seed, population=population, max_n=5, repeats=20_000)
        result = gausslab.run("estimator_curves", scenario)
        known = ESTIMATORS if population == "gaussian" else ESTIMATORS[:-1]
        measures = [result.measure(each, name) for each in known for name in ("bias", "variance", "mse")]
        scores.append([z_scores(each) for each in (result.mean_ml, *measures)])
    assert_honest_errors(scores)
    assert np.isnan(result.sd_corrected.theory).all() == (population != "gaussian")


@pytest.mark.parametrize(("n", "repeats"), [(1, 50), (2, 1), (7, 61_234), (25, 1234), (5000, 150)])
def test_one_sample_size_has_the_same_digits_in_every_experiment(n, repeats):
    scenario = Scenario(n=n, repeats=repeats)
    alone = gausslab.bias(n=n, repeats=repeats)
    others = [gausslab.run(name, scenario) for name in ("bias", "bias_curve", "estimator_curves")]
    for other in [*others, gausslab.bias(n=max(n - 3, 1), max_n=n + 40, repeats=repeats)]:
        row = other.n.tolist().index(n)
        for name in NAMES:
            assert_same_digits(getattr(other, name).at(row), getattr(alone, name).at(0))
    assert_allclose(
        gausslab.run("sampling", scenario).variance.average.simulated, alone.variance_ml.simulated
    )


def test_one_observation_has_no_corrected_variance():
    result = gausslab.bias(n=1, repeats=100)
    assert vars(result.variance_ml.at(0)) == {"simulated": 0, "standard_error": 0, "theory": 0}
    assert np.isnan([result.variance_unbiased.simulated, result.sd_corrected.simulated]).all()


def test_a_huge_mean_does_not_swallow_a_tiny_spread():
    plain, extreme = gausslab.bias(), gausslab.bias(mean=1e15, variance=1e-6)
    assert_allclose(extreme.variance_ml.simulated, 1e-6 * plain.variance_ml.simulated, rtol=1e-14)


@pytest.mark.parametrize(("n", "repeats"), [(2, 3456), (131, 2500), (300, 25)])
def test_histograms_and_intervals_match_the_textbook_calculation(n, repeats):
    scenario = Scenario(n=n, repeats=repeats, variance=4, level=0.9, population="exponential")
    result, drawn = gausslab.run("sampling", scenario), samples(scenario, n + 1)
    x, following = drawn[:, :-1], drawn[:, -1]
    mean, s, s_ml = x.mean(axis=1), x.std(axis=1, ddof=1), x.std(axis=1)
    assert_allclose(result.points, x[-1, :200])
    for histogram, values in ((result.mean, mean), (result.variance, s_ml**2)):
        assert (histogram.counts == np.histogram(values, histogram.edges)[0]).all()
        assert histogram.counts.sum() + histogram.outside == repeats
        assert_allclose(histogram.latest, values[-1])
        assert_average(histogram.average, values)
    intervals = {
        "mean": (*stats.t.interval(0.9, n - 1, mean, s / n**0.5), 3),
        "naive_mean": (*stats.norm.interval(0.9, mean, s_ml / n**0.5), 3),
        "variance": (*((n - 1) * s * s / q for q in stats.chi2.interval(0.9, n - 1)[::-1]), 4),
        "next": (*stats.t.interval(0.9, n - 1, mean, s * (1 + 1 / n) ** 0.5), following),
        "naive_next": (*stats.norm.interval(0.9, mean, s_ml), following),
    }
    for name, (low, high, target) in intervals.items():
        found = result.coverage[name]
        assert_average(found.share, (low <= target) & (target <= high))
        assert_allclose([found.low, found.high], [low[-40:], high[-40:]], atol=1e-9)


def test_gaussian_intervals_cover_as_theory_says_and_others_do_not():
    results = [gausslab.run("sampling", Scenario(seed=seed, n=4)) for seed in range(40)]
    assert_honest_errors([[z_scores(each.share) for each in result.coverage.values()] for result in results])
    assert z_scores(gausslab.run("sampling", Scenario(population="laplace")).coverage["variance"].share) < -10
    for histogram in (results[0].mean, results[0].variance):
        expected = np.interp((histogram.edges[1:] + histogram.edges[:-1]) / 2, *histogram.curve)
        assert np.abs((histogram.counts - expected) / np.sqrt(expected + 1)).max() < 4


@pytest.mark.parametrize("population", ["gaussian", "contaminated"])
def test_the_scaled_mad_matches_scipy_on_the_same_samples(population):
    scenario = Scenario(n=8, max_n=60, repeats=12_000, population=population, variance=9, also="mad")
    result = gausslab.run("estimator_curves", scenario)
    drawn = samples(scenario, 60)[:10_000]
    for row in (0, 1, result.current, -1):
        mad = stats.median_abs_deviation(drawn[:, : result.n[row]], axis=1, scale="normal")
        assert_average(result.average("mad").at(row), mad)
        assert_average(result.measure("mad", "mse").at(row), (mad / 3 - 1) ** 2)
    plain = gausslab.run("estimator_curves", scenario.but(also="none"))
    assert result.variance_ml.simulated.tolist() == plain.variance_ml.simulated.tolist()


def test_the_scaled_mad_has_no_value_beyond_the_samples_that_are_kept():
    result = gausslab.run("estimator_curves", Scenario(n=200_000, max_n=1000, repeats=3, also="mad"))
    assert np.isfinite(result.average("mad").simulated).tolist() == (result.n <= 1000).tolist()


def test_a_mistyped_estimator_or_measure_is_an_error():
    result = gausslab.run("estimator_curves", Scenario(repeats=3))
    for names in (("mll", "bias"), ("ml", "bais")):
        with pytest.raises(KeyError):
            result.measure(*names)
