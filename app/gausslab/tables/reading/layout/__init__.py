"""Finds the table among a file's lines: its separator, body, names and ends."""
