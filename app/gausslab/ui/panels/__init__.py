"""The middle of the window: key numbers, and panels that hold a plot or a table."""
