"""One sample or one stream, and its fit."""
