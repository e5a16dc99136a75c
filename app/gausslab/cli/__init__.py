"""Commands, with text and JSON output."""
