"""Figures, numbers, reports and Python snippets."""
