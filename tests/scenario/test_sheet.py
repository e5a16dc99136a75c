"""Edits, exclusions and conditions, against files that were changed as text, and against pandas."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gausslab
from gausslab import InputError, read_table
from gausslab.assets import resource
from gausslab.pages.catalogue import PAGES
from gausslab.pages.data.changes import changes
from gausslab.pages.data.listing import Listing, Sheet
from gausslab.pages.edits import with_table
from gausslab.pages.spreadsheet import as_text, rows_of
from gausslab.scenario import sheet
from gausslab.scenario.rereading import carried_over
from gausslab.scenario.sheet import ROW
from gausslab.tables.cells import AmbiguousCell, Reading, read_cell
from tests.pages.showing import shown

TEXT = b"site,x,y\nA,1.5,10.5\nB,2.5,20.5\nA,broken,30.5\nB,4.5,45.5\nA,6.5,50.5\n"
PENGUINS = resource("examples", "penguins.csv")
FINITE = st.floats(allow_nan=False, allow_infinity=False)


def opened(text=TEXT, **options):
    return with_table(gausslab.Scenario(), read_table(text, **options))


def worked():
    scenario = sheet.with_name(opened(), "x", "mass")
    scenario = sheet.with_cells(scenario, {(2, "mass"): "3,5", (-1, "mass"): "8", (-2, "mass"): "9"})
    scenario = sheet.with_excluded(scenario, [(3, ROW), (-1, ROW)], "dropped")
    scenario = sheet.with_excluded(scenario, [(4, "y")])
    return sheet.with_condition(sheet.with_condition(scenario, "mass>0"), "line != 3")


def fitted(scenario):
    return gausslab.run("row_order", scenario).observations.low.tolist()


@pytest.mark.parametrize(
    "text", ["2,25", "<0.5", "> 7", "2-3", "ND", "", "n/a", "2.5 ± 0.25", "1.53(3)", "1e-1"]
)
def test_an_edited_table_is_the_one_that_the_edited_file_gives(text):
    cells = ["1.5", "2.5", "3.5", "4.5", "5.5"]

    def file(cells):
        return ("x;y\n" + "".join(f"{cell};{row}.25\n" for row, cell in enumerate(cells))).encode()

    edited = sheet.with_cells(opened(file(cells)), {(2, "x"): text}).table
    expected = read_table(file([*cells[:2], text.replace(",", "."), *cells[3:]]))
    for part in ("low", "high", "uncertainty"):
        np.testing.assert_array_equal(*(getattr(t.columns[0].observations, part) for t in (edited, expected)))


@given(FINITE, FINITE)
def test_a_cell_is_read_back_from_its_text_with_every_digit(a, b):
    low, high = sorted((a, b))
    for reading in (Reading(a, a), Reading(low, high), Reading(a, a, abs(b)), Reading(-math.inf, a)):
        np.testing.assert_array_equal(read_cell(reading.text), reading)


@pytest.mark.parametrize(("text", "decimal"), [("1,234", "."), ("1.234", ","), ("<1,234", ".")])
def test_the_other_mark_before_three_digits_is_queried(text, decimal):
    with pytest.raises(AmbiguousCell, match=r"1\.234 or <?1234"):
        read_cell(text, decimal)


@pytest.mark.parametrize(
    ("where", "query"),
    [
        (["species=Adelie"], "species == 'Adelie'"),
        (["species=Adelie", "species = Gentoo", "sex!=male"], "species != 'Chinstrap' and sex != 'male'"),
        (["body_mass_g>3500", "body_mass_g<=4000"], "3500 < body_mass_g <= 4000"),
        (["line>=100", "line<200"], "98 <= index < 198"),
        (["sex="], "sex != sex"),
        (["island>Dream", "year=2008"], "island == 'Torgersen' and year == 2008"),
    ],
)
def test_conditions_choose_the_rows_that_pandas_does(where, query):
    rows = pd.read_csv(PENGUINS).query(query).drop(index=[9, 150], errors="ignore")
    result = gausslab.report(read_table(PENGUINS), where=where, exclude=[11, 152], group="island")
    mass = next(column.fit for column in result.columns if column.name == "body_mass_g")
    assert (mass.n, mass.mean) == pytest.approx((rows.body_mass_g.count(), rows.body_mass_g.mean()))
    assert {name: part.columns[0].fit.mean for name, part in result.groups.items()} == pytest.approx(
        rows.groupby("island").bill_length_mm.mean().to_dict()
    )


def test_a_condition_leaves_out_more_rows_than_exclusions_could():
    frame = pd.DataFrame({"x": np.random.default_rng(1).normal(size=300_000)})
    fit = gausslab.report(frame, where="line>250000").columns[0].fit
    assert (fit.n, fit.mean) == pytest.approx((50_000, frame.x[250_000:].mean()))


def test_a_bound_matches_only_if_all_of_it_does():
    table = read_table(b"x,y\n<0.5,1.5\n<2,2.5\n0.7,4.5\n3.5,8.5\n>1,16.5\n")
    for where, values in (("x<1", [1.5, 4.5]), ("x>1", [8.5, 16.5]), ("x=<2", [2.5])):
        assert gausslab.report(table, columns=["y"], where=where).columns[0].fit.mean == np.mean(values)


def test_every_change_is_listed():
    assert changes(worked()).rows == [
        ("Only rows where", "", "mass", "", "mass > 0", ""),
        ("Only rows where", "", "line", "", "line != 3", ""),
        ("Excluded row", "5", "mass; y", "4.5; 45.5", "", "dropped"),
        ("Excluded cell", "6", "y", "50.5", "", ""),
        ("Excluded row", "7", "mass; y", "8; empty", "", "dropped"),
        ("Edited", "4", "mass", "empty", "3.5", ""),
        ("Typed", "7", "mass", "", "8", ""),
        ("Typed", "8", "mass", "", "9", ""),
        ("Renamed", "", "mass", "x", "mass", ""),
    ]
    assert not changes(opened()).rows and not worked().table.omissions


def test_all_of_it_is_saved(tmp_path):
    gausslab.save_scenario(worked(), tmp_path / "a.gausslab")
    again = gausslab.load_scenario(tmp_path / "a.gausslab")
    assert fitted(again) == [1.5, 3.5, 6.5, 9] and again.changes() == worked().changes()


def test_a_longer_table_moves_no_edit():
    longer = read_table(TEXT + b"B,7.25,1.5\nB,7.75,2.5\n")
    assert fitted(worked().but(data=longer)) == [1.5, 3.5, 6.5, 7.25, 7.75, 9]


def test_another_reading_keeps_edits_by_line_and_another_file_only_what_belongs_to_columns():
    assert fitted(carried_over(worked(), opened(header=1, first_row=3), same_lines=True)) == [3.5, 6.5, 9]
    other = carried_over(worked(), opened(TEXT.replace(b"6.5", b"-1")), same_lines=False)
    assert (fitted(other), other.columns[0]) == ([1.5, 2.5, 4.5], "mass")


def test_an_edit_in_a_list_stays_on_its_own_value():
    text = b"1.5 2.5 3.5\n4.5 5.5\n6.5 7.5 8.5\n"
    old = opened(text, separator="list")
    old = sheet.with_excluded(sheet.with_cells(old, {(4, old.columns[0]): "0"}), [(6, ROW)])
    assert fitted(carried_over(old, opened(text, separator="list", first_row=4), True)) == [4.5, 0, 6.5, 8.5]
    as_table = carried_over(old, opened(text, separator="space", header=0), True)
    assert (as_table.cells, as_table.excluded) == ((), ())


def test_an_edit_does_not_land_on_another_column_that_has_taken_its_name():
    other = opened(TEXT.replace(b"site,x,y", b"site,x,mass"))
    assert carried_over(worked(), other, same_lines=True).cells == ()


def test_the_sheet_is_exported_with_its_edits_unless_it_is_too_long():
    text = as_text(
        rows_of(Sheet.of(Listing(sheet.with_cells(opened(), {(2, "x"): "-3", (0, "site"): "=1"}))))
    )
    assert text.splitlines()[:4] == ["line,site,x,y", "2,'=1,1.5,10.5", "3,B,2.5,20.5", "4,A,-3,30.5"]
    with pytest.raises(InputError, match="500,000 cells"):
        rows_of(Sheet.of(Listing.of_values(np.zeros(500_001))))


def test_a_new_name_takes_every_setting_with_it():
    scenario = sheet.with_name(sheet.with_name(worked(), "mass", "line"), "site", "a<b")
    assert (fitted(scenario), scenario.group) == ([1.5, 3.5, 6.5, 9], "a<b")
    assert fitted(sheet.with_condition(scenario, "a<b=A")) == [1.5, 3.5, 6.5]


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"cells": [(5, "x", "1")]}, "beyond the 5 rows"),
        ({"cells": [(0, "z", "1")]}, "no column 'z'"),
        ({"cells": [(0, "x", "one")]}, "not a number"),
        ({"cells": [(0, "x")]}, r"must be \[row, column, text\]"),
        ({"excluded": [-1]}, "beyond the 5 rows"),
        ({"renamed": [("x", "y")]}, "already a column"),
        ({"added": [(" ", "text")]}, "needs a name"),
        ({"where": ["x"]}, "NAME=VALUE"),
        ({"where": ["x<"]}, "one number must follow"),
        ({"where": ["site=C"]}, "site has: A, B"),
        ({"exclude": [1]}, "lines 2 to 6"),
    ],
)
def test_bad_settings_are_refused_with_a_reason(settings, problem):
    with pytest.raises(InputError, match=problem):
        gausslab.report(read_table(TEXT), **settings)


def test_no_page_fails_on_an_empty_sheet_or_one_value():

    empty = with_table(gausslab.Scenario(repeats=9, stream=9, draws=9, runs=2), gausslab.empty_table())
    wider = sheet.with_column(sheet.with_column(empty, "y", "numbers"), "lot", "text")
    for scenario in (
        empty,
        wider.but(columns=["x", "y"], group="lot"),
        sheet.with_cells(wider, {(-1, "x"): "1"}),
    ):
        for view in PAGES:
            assert shown(scenario.but(view=view))[1], view
