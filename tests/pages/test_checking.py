"""The helper itself: it must notice what a test leaves out, and a text that is a digit off."""

import pytest

from gausslab.pages.content import Grid, KeyNumber, Words
from gausslab.pages.drawing import Axis, Drawing, Style
from tests.pages.checking import PageCheck, assert_reads, checked
from tests.pages.oracles import SIMULATED


def test_a_page_with_anything_unchecked_fails():
    with (
        pytest.raises(AssertionError, match=r"No oracle.*Averaged ML estimates"),
        checked(SIMULATED.but(view="bias-average")),
    ):
        pass


def test_each_part_stays_listed_until_it_is_checked():
    drawing = Drawing(Axis("", (0, 1), origin=100), Axis("", (0, 1)), "Of 3 rows", "Beware")
    drawing.post("", 0.5, Style("ink"))
    contents = {"Plot": drawing, "Table": Grid(("a", "b"), [["x", 2.5]]), "Words": Words("None of 4")}
    page = PageCheck([KeyNumber("Mean", "1.5")], contents)
    checks = {
        "Mean": lambda: page.number("Mean", 1.5),
        "Plot: title": lambda: page["Plot"].title(3, "rows"),
        "Plot: warning": lambda: page["Plot"].warning("Beware"),
        "Plot: line ''": lambda: page["Plot"].post("", 100.5),
        "Table: header": lambda: page["Table"].header("a", "b"),
        "Table: cell (0, 0)": lambda: page["Table"].row("x", ...),
        "Table: cell (0, 1)": lambda: page["Table"].cell(0, 1, 2.5),
        "Words: text": lambda: page["Words"].says("None", 4),
    }
    while checks:
        assert page.unchecked() == list(checks)
        checks.pop(next(iter(checks)))()
    assert not page.unchecked()


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("−1,234.5", -1234.54, 1234.54),
        ("theory 0.8", ("theory", 0.8), ("theory", 0.833)),
        ("true 2", ("true", 2), ("assumed", 2)),
        ("0.02 ± 0.31", (0.024, 0.312), (0.026, 0.312)),
        ("1.5e−7 to 3", (1.5e-7, 3), 1.5e-7),
        ("0", 0, 0.001),
        ("–", float("nan"), 0),
    ],
)
def test_a_text_is_read_to_its_last_digit(text, right, wrong):
    assert_reads(text, right)
    with pytest.raises(AssertionError):
        assert_reads(text, wrong)
