import pytest

from gausslab.tables.reading import delimited


@pytest.fixture(params=["cell by cell", "in bulk"])
def either_parser(request, monkeypatch):
    """Runs a test twice: as short text is read, and as long text is, in many pieces."""
    if request.param == "in bulk":
        monkeypatch.setattr(delimited, "SMALL_BYTES", 0)
        monkeypatch.setattr(delimited, "PIECE_BYTES", 4096)
