"""Runs any experiment: in slices, on threads, with digits that depend on neither. No Qt."""
