"""The one way to reach the files under `resources/`."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel and the executable hold the folder inside the package; a checkout holds it at its top.
_ROOT = _PACKAGE / "resources" if (_PACKAGE / "resources").is_dir() else _PACKAGE.parents[1] / "resources"


def resource(*parts: str) -> Path:
    return _ROOT.joinpath(*parts)
