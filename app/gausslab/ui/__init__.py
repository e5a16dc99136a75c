"""The window. This is the only package that imports Qt."""

import PySide6.QtCore  # noqa: F401  (pyqtgraph takes whichever binding is imported first)
