import pytest
from hypothesis import given
from hypothesis import strategies as st

from gausslab import InputError
from gausslab.scenario.numerals import count_text, parse_count, parse_matrix, parse_real, real_text

# fmt: off
REALS = {
    "1.5": 1.5, "1,5": 1.5, " −2,5e-3 ": -0.0025, "+.5": 0.5, "5.": 5, "1E3": 1000, "0,125": 0.125,
    "1.000": 1, "1.234": 1.234, "1,2345": 1.2345, "1234,567": 1234.567, "1,234.5": 1234.5, "1.234,5": 1234.5,
    "1,000,000": 1e6, "1 000": 1000, "1\u202f000,5": 1000.5, "1'000": 1000,
    "0.1234567890123456": 0.1234567890123456,
}
COUNTS = {
    "10,000": 10_000, "1e8": 10**8, "2.5e3": 2500, "2,5e3": 2500, "1.000.000": 10**6, "10 000": 10_000,
    "1_000": 1000, "7.0": 7, "18446744073709551615": 2**64 - 1,
}
NO_NUMBERS = [
    "", " ", "abc", "nan", "inf", "-Infinity", "1e", "1..2", "1,2,3", "1 2", "0x10", "--1", "1e999", "1e-999",
    "1e99999999", "١٢", "9" * 500,
]
# fmt: on


@pytest.mark.parametrize("text", REALS)
def test_reals(text):
    assert parse_real(text) == REALS[text]


@pytest.mark.parametrize("text", COUNTS)
def test_counts(text):
    assert parse_count(text) == COUNTS[text]


@pytest.mark.parametrize("parse", [parse_real, parse_count])
@pytest.mark.parametrize("text", NO_NUMBERS)
def test_what_is_no_number_is_refused(parse, text):
    with pytest.raises(InputError):
        parse(text)


@pytest.mark.parametrize(
    ("parse", "text", "reason"),
    [
        (parse_real, "1,000", "could mean 1000 or 1.000"),
        (parse_real, "-12,345", "could mean -12345 or -12.345"),
        (parse_count, "5.000", "could mean 5 or 5000"),
        (parse_count, "1.234", "not a whole number"),
        (parse_count, "2,5", "not a whole number"),
        (parse_count, "1.00000000000000000000000000000001", "not a whole number"),
    ],
)
def test_nothing_is_guessed_or_rounded(parse, text, reason):
    with pytest.raises(InputError, match=reason):
        parse(text)


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(0, 2**64))
def test_shown_numbers_read_back_exactly(real, count):
    assert (parse_real(real_text(real)), parse_count(count_text(count))) == (real, count)


@pytest.mark.parametrize(
    "text",
    [
        "2 1.5; 1.5 3",
        "[[2, 1.5], [1.5, 3]]",
        "2\t1,5\r\n1,5\t3\r\n",
        "2,1.5;1.5,3",
        "2;1,5\n1,5;3",
        "[2 1.5; 1.5 3]",
    ],
)
def test_matrices(text):
    assert parse_matrix(text) == ((2, 1.5), (1.5, 3))


@given(st.text("0123456789.,-+e _'[];\n", max_size=12))
def test_any_text_is_read_or_refused(text):
    for parse in (parse_real, parse_count, parse_matrix):
        try:
            assert parse(text) == parse(f" {text} ")
        except InputError as error:
            assert "\n" not in str(error)
