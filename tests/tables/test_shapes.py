"""Tables in other shapes, and rows and columns that are easily taken for something else."""

import datetime
import io

import openpyxl
import pytest

from gausslab.errors import InputError
from gausslab.tables.reading.problems import AmbiguousError
from tests.tables.reading import labels, left_out, numbers, read
from tests.tables.test_extents import rewritten
from tests.tables.test_formats import ods, xlsx

pytestmark = pytest.mark.usefixtures("either_parser")

X = [10.1, 10.4, 9.8, 10.0, 10.3, 9.7, 10.2, 9.9]
NUMBERED = "".join(f"{i},{x}\n" for i, x in enumerate(X, 1))
NAMED = "".join(f"{name}a,{x}\n" for name, x in zip("BDFHKLMP", X, strict=True))
ALONE = "".join(f"{x}\n" for x in X)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("run,x\nNominal,10\nUSL,11\n" + NUMBERED, X),
        ("run,x\n" + NUMBERED + "Min,9.7\nRange,0.7\nCpk,1.4\n", X),
        ("run,x\n" + NUMBERED + "Room,21.5\n", X),
        ("run,x\n" + NUMBERED + "\n,10.05\n,0.245\n", X),
        ("run,x\n" + NUMBERED + "Snitt,10.05\n", X),
        ("who,x\n" + NAMED + "Everyone,80.4\n", X),
        ("who,x\nEveryone,80.4\n" + NAMED, X),
        ("who,x\n" + NAMED + ",80.4\n", X),
        ("x\n" + ALONE + "\n80.4\n", X),
        ("run,x\n" + NUMBERED + "6b,10.6\n", [*X, 10.6]),
        ("run,x\n" + NUMBERED + "\n9,14.5\n", [*X, 14.5]),
        ("run,x\n" + NUMBERED + "9,55\n", [*X, 55]),
        ("who,x\n" + NAMED + "Ivy,55\n", [*X, 55]),
        ("who,x\n" + NAMED + "Target,10.5\n", [*X, 10.5]),
        ("x\n" + ALONE + "\n10.6\n", [*X, 10.6]),
        ("x\n" + ALONE + "\n20.1\n20.5\n20.2\n", [*X, 20.1, 20.5, 20.2]),
        ("run,x\n" + NUMBERED + "\n6b,10.6\n", [*X, 10.6]),
        ("120\nx\n" + ALONE, X),
        ("g,x\na,1.5\nb,2\nb,4\n\nc,3\nd,2.5\nTotal,13\n", [1.5, 2, 4, 3, 2.5]),
        ("x\n1\n2\n3\n", [1, 2, 3]),
        ("g,x\na,1.5\na,2\na Total,3.5\nb,4\nb,3\nb Total,7\nGrand Total,10.5\n", [1.5, 2, 4, 3]),
        ("run,x\n" + NUMBERED + "9,10.5,redone\n", [*X, 10.5]),
        ("run,x\n" + NUMBERED + "9,3,10.5\n", X),
    ],
)
def test_rows_at_the_edges(text, expected):
    assert numbers(read(text))["x"] == expected


@pytest.mark.parametrize(
    ("rows", "limits"),
    [
        ("Nominal,10.1\nUpper tol,0.2\nLower tol,-0.3\n", (9.8, 10.3)),
        ("Target,10\nTolerance,±0.5\n", (9.5, 10.5)),
        ("USL,11\nLSL,9\n", (9, 11)),
        ("Nominal,10\nUpper tolerance,10.5\nLower tolerance,9.5\n", (9.5, 10.5)),
        ("Upper limit,11\n", (None, 11)),
        ("Nominal,10\n", (None, None)),
    ],
)
def test_specifications_give_the_limits(rows, limits):
    for text in (
        "run,x\n" + rows + NUMBERED,
        "run,x\n" + NUMBERED + rows,
        "run,x\n" + NUMBERED + "\n" + rows,
    ):
        column = read(text).named["x"]
        assert (column.values.tolist(), column.limits) == (X, limits)


def test_min_and_max_under_a_nominal_value_are_limits():
    assert read("run,x\nNominal,10\nMax,10.5\nMin,9.5\n" + NUMBERED).named["x"].limits == (9.5, 10.5)
    assert read("run,x\nNominal,10\n" + NUMBERED + "Max,10.4\nMin,9.7\n").named["x"].limits == (None, None)


def test_a_given_first_row_is_not_doubted():
    assert numbers(read("run,x\nNominal,10\n" + NUMBERED, first_row=2))["x"] == [10, *X]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("run,time\n1,1:20.35\n2,1:19.50\n3,1:21.00\n", {"run": [1, 2, 3], "time": [80.35, 79.5, 81]}),
        ("who,time\nAl,59.80\nBo,1:00.25\nCy,1:02.50\n", {"time": [59.8, 60.25, 62.5]}),
        ("who,time\nAl,2:05:10\nBo,2:07:00\nCy,2:07:30\n", {"time": [7510, 7620, 7650]}),
        ("time,x\n10:00:01,1.5\n10:00:03,2.5\n10:00:04,2\n", {"x": [1.5, 2.5, 2]}),
        ("10:00:01.250 -> 1.5\n10:00:02.251 -> 2.5\n10:00:03.249 -> 2.25\n", {"Column 3": [1.5, 2.5, 2.25]}),
        ("a,b\n2024-01-05 10:00 1.5,7\n2024-01-05 10:01 2.5,8\n", {"a": [1.5, 2.5], "b": [7, 8]}),
        ("x,y\n1.5,M\n2.5,900\n3.5,M\n4.5,M\n", {"x": [1.5, 2.5, 3.5, 4.5], "y": [None, 900, None, None]}),
        ("mass,city\n1.5,town\n2.5,city\n3.5,town\n", {"mass": [1.5, 2.5, 3.5]}),
        (
            "id,260,280\na,0.5,0.25\nb,0.75,0.3\nc,0.6,0.4\n",
            {"260": [0.5, 0.75, 0.6], "280": [0.25, 0.3, 0.4]},
        ),
        ("450,,\n,,\n,a,b\n,1.5,7\n,2.5,8\n", {"a": [1.5, 2.5], "b": [7, 8]}),
        (
            "Unit\tV\tV\t\nStep\t0,5\t0,5\t\nt\ta\tb\tNote\n\t1,5\t7,5\n\t2,5\t8,5\n",
            {"a": [1.5, 2.5], "b": [7.5, 8.5]},
        ),
        ("x,,Mean,2.5\n1,,SD,1.3\n2,,,\n4,,,\n3,,,\n", {"x": [1, 2, 4, 3]}),
        ("9,8; 9,7; 9,9\n", {"Column 1": [9.8, 9.7, 9.9]}),
        ("9,8, 9,7, 9,9\n", {"Column 1": [9.8, 9.7, 9.9]}),
        ("[9.8, 9.7, 9.9]", {"Column 1": [9.8, 9.7, 9.9]}),
        ("g: 9.8 9.7 9.9", {"g": [9.8, 9.7, 9.9]}),
        ("g,9.8,9.7,9.9,9.6", {"g": [9.8, 9.7, 9.9, 9.6]}),
        ("Ages\n31 45 28 39\n41 27 36 44\n33 30\n", {"Ages": [31, 45, 28, 39, 41, 27, 36, 44, 33, 30]}),
        ("9.8, 9.7, 9.9,\n9.9, 9.8, 9.6\n", {"Column 1": [9.8, 9.7, 9.9, 9.9, 9.8, 9.6]}),
        ("T: 20.0 *C 68.0 *F\nT: 25.0 *C 77.0 *F\n", {"T": [20, 25], "T (*F)": [68, 77]}),
        ("a,b,c\n1,5,3\n", {"a": [1], "b": [5], "c": [3]}),
        ("Ready\nT:23.4C H:45%\nT:23.5C H:46%\nT:23.1C\n", {"T": [23.4, 23.5, 23.1], "H": [45, 46, None]}),
        ("temp=23.4,hum=45\ntemp=nan,hum=46\n", {"temp": [23.4, None], "hum": [45, 46]}),
        ("t 20.5\nh 45\nt 20.6\nh 46\nt 20.7\nh 44\n", {"t": [20.5, 20.6, 20.7], "h": [45, 46, 44]}),
        (
            "".join(
                f"12:58:3{i}.753 -> Temp: 2{i}.5 °C\n12:58:3{i}.753 -> Air pressure is 100{i}.5 hPa\n"
                for i in range(3)
            ),
            {"Temp": [20.5, 21.5, 22.5], "Air pressure": [1000.5, 1001.5, 1002.5]},
        ),
        ("x,y\n1.5,7\n2." + "\0" * 200 + "3.5,8\n4.5,9\n", {"x": [1.5, 3.5, 4.5], "y": [7, 8, 9]}),
    ],
)
def test_layouts(text, expected):
    assert numbers(read(text)) == expected


def test_a_further_plate_is_another_table():
    def plate(title, base):
        return f"{title},1,2,3,4,5,6\n" + "".join(
            f"{row}{f',{base + i}.5' * 6}\n" for i, row in enumerate("ABCD")
        )

    assert numbers(read(plate("Dose", 10) + "\n" + plate("OD", 0), header=1))["6"] == [10.5, 11.5, 12.5, 13.5]


def test_variables_in_rows_under_a_header_are_asked_about():
    text = "Trial 3\nsample,a,b,c,d\nlength,20.1,20.3,19.9,20\nmass,5.1,5.3,5.2,5\n"
    with pytest.raises(AmbiguousError, match="--transpose") as caught:
        read(text)
    turned, plain = (read(text, **vars(options)) for _, options in caught.value.readings)
    assert numbers(turned) == {"length": [20.1, 20.3, 19.9, 20], "mass": [5.1, 5.3, 5.2, 5]}
    assert (labels(turned), left_out(turned)) == (
        {"sample": list("abcd")},
        {(None, "not a row of values"): (1,)},
    )
    assert numbers(plain)["a"] == [20.1, 5.1]


@pytest.mark.parametrize(
    ("cells", "option", "expected"),
    [
        ([12, -999, 14, 9.9e37], None, [12, None, 14, None]),
        ([12, -999, 14, 0], "none", [12, -999, 14, 0]),
        ([12, -999, 14, 0], "0", [12, None, 14, None]),
        ([12, -999, 14, 0], 0, [12, None, 14, None]),
        ([12, -999, 14, 0], "none 0", [12, -999, 14, None]),
        ([1012, 999, 1003, 1020], None, [1012, 999, 1003, 1020]),
        ([-850, -999, -920, -700], None, [-850, -999, -920, -700]),
        ([10, 12, 99, 11], None, [10, 12, 99, 11]),
    ],
)
def test_codes_for_missing_values(cells, option, expected):
    table = read("x\n" + "".join(f"{cell}\n" for cell in cells), missing_code=option)
    assert numbers(table) == {"x": expected}
    assert sum(omission.count for omission in table.omissions) == expected.count(None)


def test_a_workbooks_durations():
    times = [datetime.timedelta(hours=25, seconds=1.5), datetime.time(0, 1, 20, 350000), datetime.time(0, 1)]
    table = read(xlsx({"A": [["lap", "time"], *enumerate(times, 1)]}))
    assert (numbers(table)["time"], table.named["time"].unit) == ([90001.5, 80.35, 60], "s")


def test_merged_cells_fill_their_range():
    rows = [["batch", "x"], ["A", 1.5], [None, 2.5], ["B", 3.5], [None, 2.0]]
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [[], *rows]:
        book.active.append([None, *row])
    book.active.merge_cells("B3:B4")
    book.save(file)
    value = 'office:string-value="A"'
    span = f'{value} table:number-rows-spanned="2"'
    spanned = rewritten(ods({"S": rows}), "content.xml", lambda xml: xml.replace(value, span))
    for data in (file.getvalue(), spanned):
        assert labels(read(data)) == {"batch": ["A", "A", "B", None]}


def test_hidden_rows_count_and_a_percentage_is_its_fraction():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for cell in ("x", 0.125, 0.25, 0.5):
        book.active.append([cell])
    book.active["A2"].number_format = "0.0%"
    book.active.row_dimensions[3].hidden = True
    book.save(file)
    assert numbers(read(file.getvalue())) == {"x": [0.125, 0.25, 0.5]}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('\ufeff[\r\n\t{\r\n\t\t"x": 1.5\r\n\t}\r\n]', "a JSON file"),
        ("<readings>\n  <x>1.5</x>\n  <x>2.5</x>\n</readings>\n", "an XML file"),
        (b"\x1f\x8b\x08\0", "compressed"),
        ("note\n" * 21_000 + "x\n1\n2\n", r"up to line 20,000.*--first-row"),
    ],
    ids=["JSON", "XML", "gzip", "late"],
)
def test_a_refusal_gives_the_true_reason(data, message):
    with pytest.raises(InputError, match=message):
        read(data)
