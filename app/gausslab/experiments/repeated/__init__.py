"""Estimates over many samples."""
