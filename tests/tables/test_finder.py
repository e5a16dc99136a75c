"""Any table, saved in any usual way among any usual clutter, reads back as itself."""

import csv
import io

import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from gausslab.errors import InputError
from gausslab.tables.reading.problems import AmbiguousError
from tests.tables.reading import labels, numbers, read

pytestmark = pytest.mark.usefixtures("either_parser")
repeated_fixture = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

NAMES = ["mass", "Länge", "x1", "Temp °C", "width, outer", "dose (mg)", "y", "Run 2"]
GROUPS = ["control", "drug A", "Café", "Smith, J"]
GAPS = ["NA", "#DIV/0!", "-", "", "failed"]  # the last could be a header, where there is no other
ABOVE = [
    [],
    [["Results of the second run"]],
    [["Lab report 2024"], []],
    [["# made by logger 3.1"], ["# rate: 100 Hz"]],
    [["Gain", "5"], ["Rate", "100"], ["Operator", "Kim"], []],
    [["Date: 2024-03-01"], ["Points: 12"], ["Offset", "7"]],
    [[f"Setting {name}", str(value)] for value, name in enumerate("abcdefghijklmnopqrstuvwxyz")],
]
BELOW = [[], [[]], [["End of data"]], [[], ["Source: survey of 2019"], ["(a) provisional"]], [["# 12 rows"]]]


@st.composite
def saved_tables(draw):
    """The bytes, the numeric columns, the group of each row, and the number of lines."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    size, width = draw(st.sampled_from([4, 5, 12, 60, 400])), draw(st.integers(1, 4))
    separator = draw(st.sampled_from([",", ";", "\t", "|", " "]))
    decimal = draw(st.sampled_from(".,"))
    form = draw(st.sampled_from([".1f", ".2f", ".4f", ",.2f", ".3e", ".17g"]))
    named, grouped = draw(st.booleans()), draw(st.booleans())
    minus, gap = draw(st.sampled_from("-−")), draw(st.sampled_from(GAPS if named else GAPS[:-1]))
    spelling = str.maketrans({"-": minus, ".": decimal, ",": "." if decimal == "," else ","})

    texts = [[format(value, form) for value in row] for row in rng.normal(500, 900, (size, width))]
    values = [[float(text.replace(",", "")) for text in row] for row in texts]
    rows = [[text.translate(spelling) for text in row] for row in texts]
    if draw(st.booleans()) and (gap or (width > 1 and separator != " ")):
        start, column = draw(st.integers(0 if named and size > 5 else 1, size - 3)), rng.integers(width)
        for row in range(start, min(start + max(size // 8, 1), size - 2)) if start or width > 1 else ():
            rows[row][column], values[row][column] = gap, None
    names = [str(name) for name in rng.permutation(NAMES)[:width]]
    groups = [str(group) for group in rng.choice(GROUPS, size)] if grouped else []
    if grouped:
        rows = [[group, *row] for group, row in zip(groups, rows, strict=True)]
    # A word after an empty line would head a new table.
    if draw(st.booleans()) and "failed" not in rows[place := draw(st.integers(1, size - 1))]:
        rows.insert(place, [])
    if grouped and draw(st.booleans()):
        rows.append(["Total", *rows[0][1:]])
    if named:
        units = [[""] * grouped + ["mm"] * width] if separator != " " and draw(st.booleans()) else []
        rows = [*draw(st.sampled_from(ABOVE)), ["group"] * grouped + names, *units, *rows]
    else:
        rows = draw(st.sampled_from(ABOVE[:1] + ABOVE[3:4])) + rows
        names = [f"Column {column + 1 + grouped}" for column in range(width)]
    rows += draw(st.sampled_from(BELOW))
    if separator != " " and draw(st.booleans()):  # a spreadsheet pads every row to the same length
        rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]

    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator=draw(st.sampled_from(["\n", "\r\n", "\r"])))
    for row in rows:
        if len(row) == 1 and row[0].startswith("#") and row[0] != gap:
            file.write(row[0] + writer.dialect.lineterminator)
        else:
            writer.writerow(row)
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * (minus == "-")))
    columns = dict(zip(names, map(list, zip(*values, strict=True)), strict=True))
    return file.getvalue().encode(encoding), columns, groups, len(rows)


@repeated_fixture
@given(saved_tables())
def test_a_saved_table_reads_back(saved):
    data, columns, groups, line_count = saved
    try:
        table = read(data)
    except AmbiguousError as question:
        # Without names to go by, the comma in 1,5 may also be a separator.
        assert all(name.startswith("Column") for name in columns) or list(columns) == ["width, outer"]
        table = read(data, separator=question.readings[0][1].separator)
    assert numbers(table) == columns
    assert list(labels(table).values()) == ([groups] if groups else [])
    lost = sum(omission.count for omission in table.omissions if omission.column is None)
    heading = bool(table.options.header) + bool(table.columns[0].unit)
    assert len(table.lines) + lost + heading == line_count


SHAPES = [
    "specified",
    "summarised",
    "summed",
    "noted",
    "coded",
    "numbered",
    "lone number",
    "in rows",
    "logged",
    "stamped",
]


@st.composite
def shaped_tables(draw):
    """The text of one table in another shape or among rows that are none of its own, and its columns."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    size, width = draw(st.sampled_from([8, 15, 60, 300])), draw(st.integers(2, 4))
    shape, separator = draw(st.sampled_from(SHAPES)), draw(st.sampled_from(",;\t"))
    centres = 20.0 * np.arange(1, width + 1)
    values = rng.normal(centres, 0.5, (size, width)).round(2)
    names = [str(400 + 37 * k) if shape == "numbered" else name for k, name in enumerate("wxyz"[:width])]
    columns = dict(zip(names, values.T.tolist(), strict=True))
    label = draw(st.sampled_from(["P{}", "lot-{:03}-b"]))
    head, rows = [["part", *names]], [[label.format(i), *row] for i, row in enumerate(values.tolist(), 1)]
    match shape:
        case "specified":
            head += [["Nominal", *centres], ["Tolerance", *[1.5] * width]]
        case "summarised":
            rows += [["Min", *values.min(axis=0)], ["Spread", *np.ptp(values, axis=0).round(2)], ["Cpk", 1.3]]
        case "summed":
            rows.append([label.format(0), *values.sum(axis=0).round(2)])
        case "noted":
            rows += [[], ["Air pressure", 1013.2]]
        case "coded":
            rows[3][1], columns[names[0]][3] = draw(st.sampled_from([-999, -99.99, 9.9e37, 9999])), None
        case "lone number":
            head = [[595] + [""] * width, [], *head]
        case "in rows":
            head, rows = [], [[name, *column] for name, column in columns.items()]
        case "logged":
            joint, between = draw(st.sampled_from(["=", ": "])), draw(st.sampled_from([" ", ", ", "\n"]))
            head = []
            rows = [
                [between.join(f"{n}{joint}{v}" for n, v in zip(names, row[1:], strict=True))] for row in rows
            ]
        case "stamped":
            rows = [[f"10:{i // 60:02}:{i % 60:02} {row[1]}", *row[2:]] for i, row in enumerate(rows)]
    return "".join(separator.join(map(str, row)) + "\n" for row in head + rows), columns


@repeated_fixture
@given(shaped_tables())
def test_a_table_in_another_shape_reads_back(shaped):
    text, columns = shaped
    assert numbers(read(text)) == columns


FRAGMENTS = [*'123,,;\t \n\n\n\r".-e#', "1.5", "2,25", "NA", "x", "Total", "inf", "mm", "\0", "é", "1,234"]
FRAGMENTS += ["<", "±", ":", "=", "ND", "-999", "Nominal", "1:20"]


@repeated_fixture
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join) | st.binary(max_size=60))
@example('"')
@example("T=1,T=1")
@example("1:20<:")
def test_anything_gives_a_sound_table_or_a_message(source):
    try:
        table = read(source)
    except InputError as error:
        assert str(error).isprintable()
        return
    names = [column.name for column in (*table.columns, *table.labels)]
    assert len(set(names)) == len(names)
    assert (np.diff(table.lines) > 0).all()
    for column in table.columns:
        gaps = sum(omission.count for omission in table.omissions if omission.column == column.name)
        assert (~column.observations.missing).sum() == len(table.lines) - gaps > 0
