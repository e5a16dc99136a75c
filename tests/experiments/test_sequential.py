import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import gausslab
from gausslab import Scenario
from gausslab.engine.streams import Purpose, Stream, source
from tests.experiments.running import assert_honest_errors, assert_standard_error, table_of, z_scores

BASE = Scenario(mean=3, variance=4, seed=7)


def naive(observations, s, mean=-1.0, variance=4.0):
    """The textbook loop. Columns: the running mean and variance, then Robbins–Monro's."""
    running_mean = running_variance = 0.0
    mean, variance = mean if s.start is None else s.start, s.start_variance or variance
    rows = []
    for n, x in enumerate(observations.tolist(), 1):
        d = x - running_mean
        running_mean += d / n
        running_variance += ((n - 1) / n * d * d - running_variance) / n
        gain, d = s.gain / (n + s.offset) ** s.power, x - mean
        if s.scaling == "natural":
            steps = d, d * d - variance
        else:
            steps = (d / variance, (d * d / variance - 1) / (2 * variance)) if variance > 0 else (np.nan,) * 2
        mean += gain * steps[0]
        variance += 0 if s.known_variance else gain * steps[1]
        rows.append((running_mean, running_variance, mean, variance))
    return np.array(rows)


def observed(s, z=None):
    z = Stream(s.seed).take(s.stream)[:, 0] if z is None else z
    return 3 + 2 * (z + s.jump * (np.arange(s.stream) >= s.stream // 2))


def assert_follows(result, rows):
    averages = np.cumsum(rows, axis=0) / np.arange(1, len(rows) + 1)[:, None]
    for name, columns in (
        ("running", rows[:, :2]),
        ("robbins-monro", rows[:, 2:]),
        ("averaged", averages[:, 2:]),
    ):
        for path, steps in zip((result.means[name], result.variances[name]), columns.T, strict=True):
            buckets = np.split(steps, result.n[:-1])
            expected = [(bucket[-1], bucket.min(), bucket.max()) for bucket in buckets]
            assert_allclose(np.c_[path.values, path.low, path.high], expected, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize(
    "settings",
    [
        {"stream": 270_000},
        {"stream": 135_000, "gain": 0.1, "power": 0, "jump": 3, "start": 40, "start_variance": 0.1},
        {"stream": 20_000, "scaling": "plain", "gain": 20, "offset": 100},
        {"stream": 135_000, "scaling": "plain", "known_variance": True, "gain": 3, "power": 1},
        {"stream": 1, "known_variance": True},
    ],
)
def test_a_trace_matches_the_naive_loop(settings):
    scenario = BASE.but(**settings)
    result, rows = gausslab.run("trace", scenario), naive(observed(scenario), scenario)
    assert_follows(result, rows)
    assert result.failure is None
    assert_allclose(result.gain, scenario.gain / (result.n + scenario.offset) ** scenario.power)
    before = np.vstack([result.start, rows[:, 2:]])[result.n - 1]
    assert_allclose(np.c_[result.previous_mean, result.previous_variance], before, atol=1e-11)


@pytest.mark.parametrize(
    ("runs", "settings"),
    [
        (2, {}),
        (20, {"jump": 2}),
        (200, {"stream": 700}),
        (150, {"stream": 300, "scaling": "plain", "gain": 8, "start_variance": 1.5, "start": 3}),
    ],
)
def test_many_runs_match_the_naive_loop(runs, settings):
    scenario = BASE.but(runs=runs, **settings)
    result = gausslab.run("ensemble", scenario)
    others = source(scenario.seed, Purpose.RUNS, 1).normals(np.empty((scenario.stream, runs - 1)))
    rows = np.array([naive(observed(scenario, z), scenario) for z in (None, *others.T)])
    truth, steps = observed(scenario, 0), result.n - 1
    means = {"running": rows[..., 0], "robbins-monro": rows[..., 2]}
    means["averaged"] = rows[..., 2].cumsum(axis=1) / np.arange(1, scenario.stream + 1)
    assert_allclose(result.fan, rows[:30, steps, 2].T, rtol=1e-7, atol=1e-11)
    assert result.failed_runs == np.isnan(rows[:, -1, 2]).sum()
    assert (result.failed_runs > 0) == (scenario.scaling == "plain")
    for name, values in means.items():
        squares, found = np.square(values - truth)[:, steps], result.squared_errors[name]
        assert_allclose(found.simulated, np.nanmean(squares, axis=0), rtol=1e-6)
        assert_standard_error(
            found.standard_error[-1], stats.sem(squares[:, -1], nan_policy="omit"), runs, rtol=1e-6
        )


@pytest.mark.parametrize(
    "settings",
    [
        {"power": 1},
        {"power": 0.7},
        {"power": 1, "gain": 0.2},
        {"power": 2, "gain": 0.5},
        {"power": 0, "gain": 0.3, "jump": 4},
        {"power": 0, "gain": 2.05},
        {"power": 0.6, "gain": 9, "offset": 3, "scaling": "plain", "known_variance": True},
    ],
)
def test_the_exact_error_matches_simulation(settings):
    results = [gausslab.sequential(n=40, runs=500, seed=seed, variance=4, **settings) for seed in range(25)]
    names, steps = ("robbins-monro", "running"), [0, 4, 19, 20, 39]
    assert_honest_errors([[z_scores(each.squared_errors[name])[steps] for name in names] for each in results])


@pytest.mark.parametrize(("gain", "power", "jump"), [(1, 0.7, 0), (0.2, 1, 0), (0.5, 0, 3), (1e-4, 0, -2)])
def test_the_exact_error_follows_its_recursion(gain, power, jump):
    result = gausslab.sequential(n=270_000, gain=gain, power=power, jump=jump, mean=0, variance=4)
    mean, variance, rows = -4.0, 0.0, []
    for n in range(1, 270_001):
        g, truth = gain / n**power, 2 * jump * (n > 135_000)
        mean, variance = mean + g * (truth - mean), (1 - g) ** 2 * variance + g * g * 4
        rows.append((mean, variance, (mean - truth) ** 2 + variance))
    found = np.c_[result.expected, result.noise**2, result.squared_errors["robbins-monro"].theory]
    assert_allclose(found, np.array(rows)[result.n - 1], rtol=1e-8, atol=1e-90)


def test_gain_one_over_n_gives_the_running_mean():
    result = gausslab.sequential(n=5000)
    assert_allclose(result.means["robbins-monro"].values, result.means["running"].values, rtol=1e-13)
    assert_allclose(result.squared_errors["robbins-monro"].theory, 1 / result.n)


@pytest.mark.parametrize(
    ("power", "met"), [(0, "010"), (0.5, "110"), (0.51, "111"), (1, "111"), (1.01, "101")]
)
def test_the_three_conditions(power, met):
    assert list(vars(gausslab.sequential(n=1, power=power).conditions).values()) == [c == "1" for c in met]


@pytest.mark.parametrize(
    "settings",
    [{"gain": 1.9, "power": 0, "start_variance": 1e4}, {"scaling": "plain", "gain": 6, "power": 0}],
)
def test_a_variance_below_zero_is_reported_with_its_step(settings):
    scenario = BASE.but(stream=30_000, **settings)
    result, rows = gausslab.run("trace", scenario), naive(observed(scenario), scenario)
    assert result.failure.step == np.argmax(rows[:, 3] <= 0) + 1
    assert "variance fell" in result.failure.reason
    assert np.nanmin(result.variances["robbins-monro"].low) < 0
    assert_allclose(result.last_mean("robbins-monro"), rows[-1, 2])


def test_an_overflow_is_reported_with_its_step():
    scenario = Scenario(seed=7, mean=0, stream=140_000, gain=2.0052, power=0, known_variance=True, runs=3)
    result, rows = gausslab.run("ensemble", scenario), naive(Stream(7).take(140_000)[:, 0], scenario, -2, 1)
    # The loop forms gain · d, which is twice the estimate, so it overflows ln 2 / ln 1.0052 steps sooner.
    assert result.failure.step - np.argmin(np.isfinite(rows[:, 2])) in (133, 134, 135)
    assert result.failure.reason == "the mean overflowed"
    assert np.isfinite(result.last_mean("running"))


def test_data_arrive_in_file_or_shuffled_order():
    x = 1e3 + np.random.default_rng(0).standard_normal(200)
    scenario = Scenario(data=table_of(a=np.r_[np.nan, x, 99]), columns=("a",), excluded=(201,))
    assert_follows(gausslab.run("trace", scenario), naive(x, scenario, x[:5].mean(), x[:5].var()))
    shuffled = gausslab.run("trace", scenario.but(order="shuffled"))
    assert_allclose(shuffled.variances["running"].last, x.var(), rtol=1e-12)
    assert not np.allclose(shuffled.observation[:5], x[:5]) and np.isnan(shuffled.expected).all()


def test_a_start_of_zero_stays_in_michelsons_variance(outside_data):
    table = gausslab.read_table(outside_data / "classic" / "michelson1879.csv")
    result = gausslab.run("trace", Scenario(data=table, columns=("Speed",), power=1, start=0))
    assert [round(result.variances[name].last) for name in ("robbins-monro", "running")] == [13_858, 6_180]


def test_the_running_bands_are_the_exact_quantiles():
    n, means, variances = gausslab.run("trace", BASE).running_bands()
    assert_allclose(means, stats.norm.interval(0.95, 3, 2 / np.sqrt(n)))
    assert_allclose(np.array(variances)[:, 1:], stats.chi2.interval(0.95, n[1:] - 1, scale=4 / n[1:]))
