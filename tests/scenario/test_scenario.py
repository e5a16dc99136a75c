import re

import numpy as np
import pytest

from gausslab import InputError, Scenario
from gausslab.scenario.scenario import PARAMETERS
from tests.experiments.running import table_of
from tests.scenario.limits import NUMERIC, beyond

TABLE = table_of(a=[1, 2, 3])


@pytest.mark.parametrize("name", NUMERIC)
def test_limits_hold_for_values_and_for_typed_text(name):
    parameter = NUMERIC[name]
    for value in (parameter.low, parameter.high):
        assert (
            getattr(Scenario(**{name: value}), name)
            == parameter.parse(parameter.text(parameter.checked(value)))
            == value
        )
    for value in [*beyond(parameter), "1", True, [1], 1j]:
        with pytest.raises(InputError, match=re.escape(f"{parameter.label} must be")):
            Scenario(**{name: value})
    for value in beyond(parameter):
        with pytest.raises(InputError):
            parameter.parse(repr(value))


def test_a_refusal_shows_the_value_with_all_its_digits():
    with pytest.raises(InputError, match=r"Power p must be from 0 to 10, not 10\.000000000000002\."):
        Scenario(power=10.000000000000002)


def test_equal_settings_give_equal_scenarios_whatever_their_types():
    one, other = (
        Scenario(n=1e3, mean=np.int8(2), points=np.ones(2)),
        Scenario(n=1000, mean=2.0, points=(1, 1)),
    )
    assert one == other and hash(one) == hash(other)
    assert one.changes() == {"mean": 2, "n": 1000, "points": (1, 1)}


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"size": 1}, "no setting called 'size'"),
        ({"scaling": "fast"}, "one of natural, plain"),
        ({"known_variance": 1}, "true or false"),
        ({"points": [np.nan]}, "Each number"),
        ({"points": [0] * 1001}, "at most 1,000"),
        ({"samples": [[1], [2]]}, "three samples"),
        ({"vectors": [[1], [2, 3]]}, "same length"),
        ({"covariance": [[1, 0]]}, "square"),
        ({"covariance": [[2, 1.5], [0, 2]]}, "not symmetric"),
        ({"lower_limit": 2, "upper_limit": 1}, "lower limit"),
        ({"data": TABLE}, "at least one column"),
        ({"data": TABLE, "columns": ["b"]}, "no numeric column 'b'. It has: a"),
        ({"data": TABLE, "columns": ["a"], "group": "b"}, "to group by"),
        ({"data": TABLE, "columns": ["a"], "excluded": [3]}, "beyond the 3 rows"),
    ],
)
def test_bad_settings_are_refused_with_the_reason(settings, reason):
    with pytest.raises(InputError, match=reason):
        Scenario().but(**settings)


def test_a_matrix_reads_back_from_its_text():
    matrix, parameter = ((1e-9, -0.125), (-0.125, 1234567890.5)), PARAMETERS["covariance"]
    assert parameter.parse(parameter.text(matrix)) == matrix
