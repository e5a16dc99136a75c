"""Samples in D dimensions."""
