"""GaussLab."""
