"""Redraws the manual's pictures from the real window: `python docs/screenshots.py`."""

import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent))

from gausslab.scenario.scenario import Scenario  # noqa: E402
from gausslab.ui.application import application  # noqa: E402
from tests.ui.driver import Driver, rest  # noqa: E402

PICTURES = {
    "overview": {},
    "likelihood": {"n": 8, "candidate_mean": 4.3, "candidate_variance": 3, "climb": 1},
    "bias-curves": {"measure": "mse"},
    "sequential-traces": {},
    "convergence": {"mean": 1, "variance": 100},
    "multivariate-sample": {"n": 10},
    "data-fit": {},
}

application("offscreen")
(DOCS / "images").mkdir(exist_ok=True)
with tempfile.TemporaryDirectory() as folder:
    app = Driver(Path(folder), (1440, 860))
    for view, settings in PICTURES.items():
        app.session.open(Scenario(view=view, **settings))
        if view == "data-fit":
            app.menu("Dark")
            app.example("newcomb1882")
        app.settle()
        rest(1500)  # for the formulas
        app.window.grab().save(str(DOCS / "images" / f"{view}.png"))
    app.close()
