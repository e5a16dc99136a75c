"""Follows a file or a pipe while rows are added to it."""
