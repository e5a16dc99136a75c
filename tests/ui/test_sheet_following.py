"""The sheet's edits while its file grows."""

from tests.ui.driver import until
from tests.ui.test_sheet import FILE, MASS, Hand, assert_fits


def test_edits_and_an_entry_under_way_keep_their_rows_as_a_file_grows(app, monkeypatch, tmp_path):
    path, hand = tmp_path / "rods.csv", Hand(app, monkeypatch)
    path.write_text(FILE)
    app.open(path)
    app.show("data-sheet")
    app.menu("Follow these data")
    until(lambda: "Following" in app.window.source_line.text.text())
    hand.on_heading(1, "Rename", "m")
    hand.click(2, 1)
    hand.type("8")
    hand.on_cell(1, 1, "Exclude this cell", "slipped")
    hand.where("line>2")
    hand.click(6, 1)
    hand.type("100")
    hand.on_cell(6, 1, "Exclude this row", "a test weight")
    hand.click(7, 1)
    hand.press("9")
    with path.open("a") as file:
        file.write("A,7,10\nB,1.5,12\n")
    until(lambda: len(app.scenario.data.lines) == 8, 20)
    hand.type(".5")
    assert_fits(hand.fit, [8, *MASS[3:], 7, 1.5, 9.5])
    assert hand.column(1)[6:] == ["7", "1.5", "100", "9.5"]
    assert app.window.isWindowModified()
    app.menu("Undo")
    assert_fits(hand.fit, [8, *MASS[3:], 7, 1.5])
