"""Columns that describe other columns, and the questions that they raise."""

from math import inf, nan

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from gausslab.errors import InputError
from gausslab.tables.measurements import measurement_columns
from gausslab.tables.roles import Question, Roles, default_columns, fittable, observed
from tests.tables.reading import read

AUTOMATIC = Roles()
SIZES = "size,count\n33,3\n34,18\n35,0\n36,5\n"


def seen(text, name, **roles):
    return observed(read(text), name, Roles(**roles))[0].observations


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1.5,2\n2.5,7\n0.5,3\n",
        "time,count\n1,30\n2,28\n3,35\n4,31\n",
        "year,n\n2001,30\n2002,28\n2003,35\n",
        "mass,n\n5.5,3\n4.5,7\n6.5,2\n5.25,4\n",
        "dose,mass,count\n1,5.5,3\n2,4.5,7\n3,6.5,2\n",
        "length,Frequency (Hz)\n10,440\n20,220\n30,147\n",
        "age,count\n18-24,5\n25-34,9\n35-44,4\n",
        "low,high\n3,9\n4,12\n2,8\n",
        "estimate,lower,upper\n5,3,9\n6,4,12\n4,2,8\n",
        "sex,mass\nU,5.5\nF,4.5\nF,6.5\n",
    ],
)
def test_ordinary_tables_just_fit(text):
    table = read(text)
    assert default_columns(table, AUTOMATIC) == tuple(column.name for column in table.columns)
    for column in table.columns:
        assert observed(table, column.name, AUTOMATIC) == (column, ())


def test_a_frequency_table_or_a_log_is_asked_about():
    table = read(SIZES)
    assert measurement_columns(table) == ("size",)
    with pytest.raises(Question, match=r"\(--count count\).*\(--count none\)"):
        default_columns(table, AUTOMATIC)
    with pytest.raises(Question) as caught:
        observed(table, "size", AUTOMATIC)
    counted, logged = (Roles(**fields) for _, fields in caught.value.answers)
    assert (default_columns(table, counted), default_columns(table, logged)) == (("size",), ("size", "count"))
    column, notes = observed(table, "size", counted)
    assert column.observations.count.tolist() == [3, 18, 0, 5]
    assert notes == ("Each row counts as often as count says.",)
    assert observed(table, "size", logged)[0] is table.columns[0]
    assert observed(table, "count", AUTOMATIC)[0] is table.columns[1]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Bin,Frequency,Percent\n<10,1,10\n10-20,6,60\n20-30,3,30\n", "Bin"),
        ("from,to,n\n,10,1\n10,20,6\n20,30,3\n", "from"),
    ],
)
def test_bins(text, name):
    table = read(text)
    assert default_columns(table, AUTOMATIC) == measurement_columns(table) == (name,)
    assert name in fittable(table)
    bins = seen(text, name)
    assert_array_equal([bins.low, bins.high, bins.count], [[-inf, 10, 20], [10, 20, 30], [1, 6, 3]])


def test_ranges_are_measurements_once_chosen():
    text = "age,x\n18-24,1.5\nNA,2.5\n65+,0.5\n25-64,1\n"
    assert default_columns(read(text), AUTOMATIC) == ("x",)
    assert_array_equal(
        [seen(text, "age").low, seen(text, "age").high], [[18, nan, 65, 25], [24, nan, inf, 64]]
    )


@pytest.mark.parametrize("name", ["uncertainty", "±", "g_err", "u(g)", "sigma_g", "error"])
def test_uncertainties_in_a_second_column(name):
    text = f"g,{name}\n9.8,0.1\n9.7,0.2\n9.9,0.15\n"
    assert default_columns(read(text), AUTOMATIC) == measurement_columns(read(text)) == ("g",)
    assert seen(text, "g").uncertainty.tolist() == [0.1, 0.2, 0.15]
    assert seen(text, "g", uncertainty="none").uncertainty is None


@pytest.mark.parametrize(
    "text",
    [
        "remark,lead\n<,0.5\n,0.7\n<,0.2\n",
        "lead,Qualifier\n0.5,U\n0.7,J\n0.2,U\n",
        "lead,LOD\nND,0.5\n0.7,0.5\n<LOD,0.2\n",
    ],
)
def test_bounds_in_a_second_column(text):
    assert default_columns(read(text), AUTOMATIC) == ("lead",)
    assert_array_equal(
        [seen(text, "lead").low, seen(text, "lead").high], [[-inf, 0.7, -inf], [0.5, 0.7, 0.2]]
    )


def test_a_non_detect_needs_its_limit():
    text = "lead\n0.7\nND\n<0.2\n"
    with pytest.raises(Question, match=r"line 3.*\(--detection-limit\)") as caught:
        seen(text, "lead")
    assert (caught.value.answers, caught.value.setting) == ((), "detection_limit")
    assert seen(text, "lead", detection_limit=0.5).high.tolist() == [0.7, 0.5, 0.2]
    dropped = seen(text, "lead", drop_bounds=True)
    assert dropped.high is None
    assert_array_equal(dropped.low, [0.7, nan, nan])


@pytest.mark.parametrize(
    ("cell", "role"),
    [
        ("-1", "count"),
        ("2.5", "count"),
        ("many", "count"),
        ("0", "uncertainty"),
        ("", "uncertainty"),
        ("1", "upper_end"),
    ],
)
def test_a_bad_cell_is_named_by_its_line(cell, role):
    with pytest.raises(InputError, match="in line 3"):
        seen(f"x,y\n1.5,4\n2.5,{cell}\n3.5,6\n", "x", **{role: "y"})


def test_an_index_alone_is_not_fitted():
    with pytest.raises(InputError, match="trial only numbers the rows, and result could not"):
        default_columns(read("trial,result\n1,3 ft 2\n2,3 ft 5\n3,4 ft 1\n"), AUTOMATIC)


@pytest.mark.parametrize(
    ("file", "name", "size", "exact"),
    [
        ("non-detects", "lead", 12, 6),
        ("salinity", "tolerance", 108, 19),
        ("bins", "Bin", 100, 0),
        ("uncertain", "value", 5, 5),
    ],
)
def test_outside_files_need_no_options(outside_data, file, name, size, exact):
    table = read(outside_data / "incomplete" / f"{file}.csv")
    assert default_columns(table, AUTOMATIC) == measurement_columns(table) == (name,)
    each = observed(table, name, AUTOMATIC)[0].observations
    assert (len(each) if each.count is None else each.count.sum()) == size
    assert (np.isfinite(each.values).sum(), each.missing.sum()) == (exact, 0)
