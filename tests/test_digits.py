from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gausslab import digits


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((79.01054781905,), "79.0105"),
        ((-0.0,), "0"),
        ((-2.5e-7,), "−2.5e−7"),
        ((1234567.89,), "1234568"),
        ((1.5e100,), "1.5e100"),
        ((4000000003.25, 3, 2.0), "4000000003.25"),
        ((0.1, 6, 1e-30), "0.1"),
        ((np.float64(0.1), 6, 1e-30), "0.1"),
        ((nan,), "–"),
        ((-inf,), "−∞"),
    ],
)
def test_number(arguments, text):
    assert digits.number(*arguments) == text


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.50312, 0.00712, "0.5031 ± 0.0071"),
        (0.50312, 0.00996, "0.503 ± 0.010"),
        (-0.00001, 0.01, "0.000 ± 0.010"),
        (12345.6, 234, "12350 ± 230"),
        (5.0312e-13, 7.12e-15, "(5.031 ± 0.071)e−13"),
        (5.0312e11, 7.12e9, "(5.031 ± 0.071)e11"),
        (1e50, 0.00712, "1e50 ± 0.0071"),
        (0.5, nan, "0.5"),
        (0.5, 0, "0.5"),
        (nan, 1, "–"),
    ],
)
def test_with_error(value, error, text):
    assert digits.with_error(value, error) == text


@given(st.floats(), st.floats(), st.integers(1, 17))
def test_any_floats_give_short_text(a, b, count):
    texts = [digits.number(a, count, b), digits.with_error(a, b), digits.span((a, b)), digits.percent(a)]
    assert all(0 < len(text) < 60 and "nan" not in text and "inf" not in text for text in texts)


@given(st.floats(-1e300, 1e300, allow_subnormal=False), st.integers(1, 17))
def test_a_number_reads_back_to_its_digits(value, count):
    back = float(digits.number(value, count).replace("−", "-"))
    assert back == pytest.approx(value, rel=10.0 ** (1 - count), abs=0)


def test_spans_shares_and_durations():
    assert digits.span((1e9 + 0.25, 1e9 + 0.75)) == "1000000000.25 to 1000000000.75"
    assert digits.span((nan, nan)) == digits.percent(nan) == digits.duration(inf) == "–"
    assert digits.percent(0.9999) == "99.99%"
    assert list(map(digits.duration, (0.2, 119, 600, 7200, 1e6))) == [
        "1 s",
        "119 s",
        "10 min",
        "2 h",
        "12 days",
    ]


def test_a_number_that_rounds_up_to_a_power_of_ten_is_written_out():
    assert (digits.number(99.99999, 2), digits.number(999.99, 1)) == ("100", "1000")
