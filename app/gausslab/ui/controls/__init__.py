"""The left of the window: the controls of the visible page."""
