"""The Convergence tab."""
