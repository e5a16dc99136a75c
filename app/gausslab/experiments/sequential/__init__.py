"""Estimates that take one observation at a time."""
