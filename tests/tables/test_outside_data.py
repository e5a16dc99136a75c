"""Other people's files: NIST's reference sets, and files from instruments and offices."""

import re
import statistics

import numpy as np
import pandas as pd
import pytest

from gausslab.tables.measurements import measurement_columns
from tests.tables.reading import numbers, read

pytestmark = pytest.mark.usefixtures("either_parser")

# The digits of s that survive rounding the values to float64.
NIST = dict.fromkeys(["Lew", "Lottery", "Mavro", "Michelso", "NumAcc1", "NumAcc2", "PiDigits"], 13)
NIST |= {"NumAcc3": 9, "NumAcc4": 8}


@pytest.mark.parametrize("name", NIST)
def test_nist(outside_data, name):
    path = outside_data / "nist" / f"{name}.dat"
    count, mean, s = (
        float(re.search(label + r":\s+(-?[\d.]+)", path.read_text())[1])
        for label in ("Number of Observations", "ybar", r"\bs")
    )
    (values,) = numbers(read(path)).values()
    assert len(values) == count
    assert statistics.mean(values) == pytest.approx(mean, rel=1e-14)
    assert statistics.stdev(values) == pytest.approx(s, rel=10.0 ** -NIST[name], abs=0)


@pytest.mark.parametrize(
    ("name", "rows", "measured", "told"),
    [
        ("euro_phyphox_gyro.csv", 3845, "Gyroscope x (rad/s)", {"sep": ";", "decimal": ","}),
        ("utf16_agilent_dad.csv", 1944, "220.00000", {"encoding": "utf-16"}),
        ("cp1252_netzsch_tga.txt", 270, "Mass/%", {"encoding": "cp1252", "sep": ";", "skiprows": 28}),
        ("hobo_logger.csv", 964, "Temp, °C", {"skiprows": 1, "usecols": [0, 2, 3]}),
        ("r_writecsv_airquality.csv", 153, "Ozone", {}),
        ("noaa_co2_aligned.txt", 56, "mean", {"sep": r"\s+", "comment": "#", "header": None}),
        (
            "oceanoptics_comma.txt",
            2048,
            "Column 2",
            {"sep": "\t", "decimal": ",", "skiprows": 17, "header": None, "nrows": 2048},
        ),
    ],
)
def test_messy_text_reads_as_pandas_does_when_told_how(outside_data, name, rows, measured, told):
    path = outside_data / "messy" / name
    table = read(path)
    assert len(table.lines) == rows
    assert measurement_columns(table)[0].startswith(measured)
    expected = pd.read_csv(path, **told).to_numpy(float).T
    np.testing.assert_array_equal([column.values for column in table.columns], expected)


def test_headers_inside_comments(outside_data):
    assert list(numbers(read(outside_data / "messy/noaa_co2_aligned.txt"))) == ["year", "mean", "unc"]
    assert read(outside_data / "messy/cp1252_netzsch_tga.txt").columns[0].name == "Temp./°C"


def test_a_total_under_another_name_is_left_out(outside_data):
    path = outside_data / "messy/abs_title_totals.xlsx"
    states = read(path)
    whole = read(path, last_row=states.options.last_row + 1)
    assert (whole.options.sheet, whole.labels[0].levels[-1]) == ("Table 1", "Australia")
    assert (len(states.lines), states.columns[0].values.sum()) == (8, whole.columns[0].values[-1])
