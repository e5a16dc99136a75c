"""The pyqtgraph widget that draws a page's drawings."""
