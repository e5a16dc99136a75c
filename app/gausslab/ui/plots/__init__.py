"""Plots: what a view asks to have drawn, and the pyqtgraph widget that draws it."""
