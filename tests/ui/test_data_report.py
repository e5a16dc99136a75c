"""The report on data, from the window and from the command line."""

import html
import re
from base64 import b64decode
from datetime import date

import numpy as np
import pytest
from PySide6.QtGui import QImage
from scipy import stats

from gausslab.cli.main import main
from gausslab.ui.theme import look

X = np.random.default_rng(3).normal([12, 5], [0.02, 0.3], (24, 2)).round(3)


@pytest.fixture
def file(tmp_path):
    np.savetxt(tmp_path / "rods.csv", X, "%.3f", ",", header="bore,mass", comments="")
    return tmp_path / "rods.csv"


def sections(path):
    """The text under each heading."""
    parts = re.split(r"<h[12]>(.*?)</h[12]>", path.read_text("utf-8"))[1:]
    texts = [" ".join(html.unescape(re.sub(r"<[^>]*>", " ", part)).split()) for part in parts]
    return dict(zip(texts[::2], texts[1::2], strict=True))


def numbers(text):
    return [float(each) for each in re.findall(r"(?<=is |l: |to )[\d.]*\d", text)]


def test_one_column_from_the_window(app, answers, file, tmp_path):
    app.menu("Dark")
    app.open(file)
    app.show("data-fit", excluded=[4], upper_limit=12.05)
    answers.path, answers.words = tmp_path / "out.html", ("Lot <7>", "Gauge <b>B</b>\nat 20 °C")
    app.menu("Export report")
    said, x = sections(answers.path), np.delete(X[:, 0], 4)
    assert list(said) == [
        *("Lot <7>", "Conclusion", "Findings", "Estimates", "Readings", "Exclusions and edits", "Method")
    ]
    assert said["Lot <7>"] == f"{date.today()} Gauge <b>B</b> at 20 °C"
    expected = [x.mean(), *stats.t.interval(0.95, 22, x.mean(), stats.sem(x)), x.std(ddof=1)]
    assert numbers(said["Conclusion"])[:4] == pytest.approx(expected, abs=6e-5)
    assert [*map(float, said["Readings"].split())] == x.tolist()
    assert str(X[4, 0]) in said["Exclusions and edits"] and f"all this: {X[4, 0]}" in said["Conclusion"]
    figure = re.search(r"base64,(.*?)\"", answers.path.read_text("utf-8"))[1]
    assert QImage.fromData(b64decode(figure)).pixelColor(200, 8).lightness() > 240 and look.dark
    assert "notes" in app.session.document.unsaved()[0].kinds

    answers.path = tmp_path / "out.pdf"
    app.menu("Export report")
    assert 1 <= len(re.findall(rb"/Type /Page\b", answers.path.read_bytes())) <= 2


def test_each_column_has_its_own_limits_from_the_command_line(qapp, file, tmp_path):
    out = tmp_path / "out.html"
    assert (
        main(["fit", str(file), "--report", str(out), "--upper-limit", "mass=5.2", "--notes", "Lot 7"]) == 0
    )
    said = sections(out)
    assert said["bore, mass"].endswith("Lot 7") and "Mardia" in said["The columns together"]
    bore, mass = said["Conclusion"].split("From 24 values")[1:]
    assert "Ppk" not in bore and f"{(X[:, 1] > 5.2).sum()} of the fitted values are above 5.2" in mass


def test_groups_are_compared_in_it(app, answers, tmp_path):
    app.example("penguins")
    app.show("data-groups")
    answers.path = tmp_path / "out.html"
    app.menu("Export report")
    said = sections(answers.path)
    assert "By species: The means differ" in said["Conclusion"] and "Gentoo" in said["Groups by species"]
    assert "Readings" not in said


def test_an_open_question_stops_it(app, answers, tmp_path):
    app.paste("lead\n0.7\nND\n0.9\n1.2")
    app.show("data-fit")
    answers.path = tmp_path / "out.pdf"
    app.menu("Export report")
    assert "detection limit" in app.banner and not answers.path.exists()


@pytest.mark.parametrize(
    "flags", [["--report", "out.docx"], ["--notes", "x"], ["--report", "a.pdf", "--csv"]]
)
def test_what_the_command_refuses(qapp, file, flags, capsys, monkeypatch):
    monkeypatch.chdir(file.parent)
    assert main(["fit", file.name, *flags]) == 2
    assert "report" in capsys.readouterr().err and [*file.parent.glob("*.*")] == [file]
