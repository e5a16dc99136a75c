"""The right of the window: explanations, lessons and derivations."""
