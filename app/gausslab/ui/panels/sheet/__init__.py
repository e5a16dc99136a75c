"""The sheet: a table of any length that can be typed in."""
