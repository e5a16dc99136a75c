"""The window: the only importer of PySide6 and pyqtgraph."""

import PySide6.QtCore  # noqa: F401  (pyqtgraph takes whichever Qt binding was imported first)
