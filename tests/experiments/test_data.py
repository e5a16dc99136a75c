import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import gausslab
from gausslab import InputError, Scenario
from gausslab.tables.table import Labels
from tests.experiments.running import table_of

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame(RANDOM.normal(5, 2, (90_000, 2)), columns=["a", "b"]).round(2)
FRAME = FRAME.mask(RANDOM.random(FRAME.shape) < 0.1)
CODES = RANDOM.integers(-1, 2, len(FRAME), np.int32)
TABLE = table_of((Labels("kind", CODES, ("x", "y")),), **FRAME)
SCENARIO = Scenario(data=TABLE, columns=("a", "b"), group="kind", excluded=(0, 5))
KEPT = FRAME.drop([0, 5])


def test_columns_use_their_own_values_and_the_joint_fit_complete_rows_on_request():
    report = gausslab.report(TABLE, group="kind", excluded=(0, 5), complete_rows=True)
    groups = KEPT.groupby(np.array(["x", "y", "(missing)"])[CODES[KEPT.index]])
    assert list(report.groups) == ["x", "y", "(missing)"]
    for part, frame in [(report, KEPT), *((report.groups[name], rows) for name, rows in groups)]:
        found = [(c.fit.n, c.fit.missing, c.fit.mean, c.fit.variance_unbiased) for c in part.columns]
        assert_allclose(
            found, np.c_[frame.count(), frame.isna().sum(), frame.mean(), frame.var()], rtol=1e-12
        )
        assert_allclose(part.joint.fit.covariance_unbiased, frame.dropna().cov(), rtol=1e-10)
    assert gausslab.run("column_report", SCENARIO).fit == report.columns[0].fit
    assert gausslab.run("groups", SCENARIO)["y"][0] == report.groups["y"].columns[0].fit


def test_a_numeric_column_can_group_unless_it_has_too_many_values():
    report = gausslab.report(table_of(a=[1, 2, 3, 9], g=[1.5, 2, 1.5, np.nan]), group="g")
    means = {name: [column.fit.mean for column in part.columns] for name, part in report.groups.items()}
    assert means == {"1.5": [2], "2": [2], "(missing)": [9]}
    with pytest.raises(InputError, match="more than 500"):
        gausslab.report(TABLE, group="b")


def test_the_distribution_leads_back_to_its_rows():
    found, values = gausslab.run("distribution", SCENARIO), KEPT.a.dropna()
    assert_allclose(found.heights, np.histogram(values, found.edges, density=True)[0])
    assert (found.ordered == np.sort(values)[found.ranks]).all()
    assert found.ranks[[0, -1]].tolist() == [0, len(values) - 1] and len(found.ranks) < 1000
    assert_allclose(
        found.fitted_share(found.ordered), stats.norm.cdf(found.ordered, values.mean(), values.std())
    )
    rows = [found.row_of(index) for index in range(0, len(found.ranks), 7)]
    assert len(set(rows)) == len(rows) and (values[rows] == found.ordered[::7]).all()


def test_the_scatter_leads_back_to_its_rows():
    found = gausslab.run("scatter", SCENARIO.but(across=2, up=1))
    assert (found.points == KEPT.dropna().loc[found.rows, ["b", "a"]]).all(axis=None)
    assert "20,000 evenly spaced rows" in found.report.verdict


def test_simulations_assume_the_fitted_gaussian():
    x = [4.0, 6.5, 5.0, 9.0]
    result = gausslab.run("bias", Scenario(data=table_of(a=x), columns=("a",)))
    assert result.truth.assumed and result.n.tolist() == [4]
    assert_allclose(result.variance_ml.theory, np.var(x))
