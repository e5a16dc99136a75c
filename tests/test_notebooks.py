"""pandas in, and tables out."""

import numpy as np
import pandas as pd
import pytest

import gausslab
from gausslab.tables.examples import read_example

FRAME = pd.DataFrame(
    {
        "<b>mass": pd.array([5.1, None, 4.9, 5.6, 5.0, 4.4], "Float64"),
        "eggs": pd.array([3, 5, 4, None, 9, 2], "Int64"),
        7: pd.Series([0.5, 1.5, None, 2, 4, 1], dtype=object),
        "site": pd.Categorical(["1", "2", "1", "2", "1", "2"]),
        "lead": ["<0.5", "0.9", None, "1.4", "<0.5", "0.7"],
        "day": pd.date_range("2026-01-01", periods=6),
    }
).set_axis([9, 9, 3, 2, 1, 0])


@pytest.mark.parametrize("name", ["<b>mass", "eggs", 7])
def test_a_series_keeps_its_name_and_loses_its_gaps(name):
    values = FRAME[name].dropna().to_numpy(float)
    for fit in (gausslab.fit(FRAME[name]), gausslab.report(FRAME[name]).columns[0].fit):
        assert isinstance(fit, gausslab.Fit)
        assert (fit.mean, fit.variance_ml, fit.missing) == pytest.approx((values.mean(), values.var(), 1))
    assert gausslab.fit(FRAME[name]).to_frame().loc[0, "name"] == str(name)


def test_a_frame_is_fitted_jointly():
    numbers = FRAME[["<b>mass", "eggs"]]
    fit = gausslab.fit(numbers)
    assert fit.names == ("<b>mass", "eggs")
    assert fit.to_frame()["cov eggs"].tolist() == pytest.approx(numbers.dropna().cov(ddof=0)["eggs"].tolist())
    assert "twice and eggs depend" in gausslab.fit(pd.DataFrame({"twice": [2, 4, 8], "eggs": [1, 2, 4]})).note
    with pytest.raises(gausslab.InputError, match="'site' holds category"):
        gausslab.fit(FRAME)


def test_a_frames_report_is_that_of_its_file():
    own = gausslab.report(FRAME, group="site", excluded=[4])
    read = gausslab.report(
        gausslab.read_table(FRAME.to_csv(index=False).encode()), group="site", excluded=[4]
    )
    assert [column.name for column in own.columns] == ["<b>mass", "eggs", "7", "lead"]
    assert own.columns[3].censored.below == 1
    pd.testing.assert_frame_equal(own.to_frame(), read.to_frame())


@pytest.mark.parametrize(
    ("frame", "cause"),
    [(FRAME[["eggs", "eggs"]], "different names"), (FRAME[["day"]], "no numbers"), (FRAME[:0], "no numbers")],
)
def test_a_frame_that_cannot_be_fitted(frame, cause):
    with pytest.raises(gausslab.InputError, match=cause):
        gausslab.report(frame)


def test_results_are_brief_and_names_stay_text():
    grouped = gausslab.report(read_example("penguins"), group="species")
    assert len(repr(grouped)) < 4000 and "Gentoo" in repr(grouped) and len(repr(grouped.columns[0])) < 600
    assert len(grouped.to_frame()) == 4 * 5
    for result in (gausslab.report(FRAME), gausslab.fit(FRAME.iloc[:, :2]), gausslab.fit(FRAME.iloc[:, 0])):
        assert "<table" in result._repr_html_() and "&lt;b&gt;mass" in result._repr_html_()
        assert "<b>" not in result._repr_html_()


def test_simulations_are_tables():
    bias = gausslab.bias(n=2, max_n=300, repeats=10)
    assert bias.to_frame()["variance_ml_theory"].tolist() == pytest.approx(1 - 1 / np.arange(2, 301))
    stream = gausslab.converge(max_n=1000)
    assert stream.to_frame()["mean"].iloc[-1] == stream.mean[-1]
    far = gausslab.sequential(n=500, mean=1e9)
    assert far.to_frame()["running mean"].iloc[-1] == pytest.approx(1e9, abs=0.3)
    joint = gausslab.multivariate(dim=3, n=4, repeats=10).to_frame().set_index(["row", "column"])
    assert joint.loc[(1, 3), "covariance_ml_theory"] == pytest.approx(0.6 * 3 / 4)
    assert all(len(repr(each).splitlines()) < 25 for each in (bias, stream, far))


def test_dir_lists_the_public_names():
    assert dir(gausslab) == sorted(gausslab.__all__)
    assert all(getattr(gausslab, name) for name in dir(gausslab))
