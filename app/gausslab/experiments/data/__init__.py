"""Fits of the user's table."""
