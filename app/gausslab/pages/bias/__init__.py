"""The Bias tab."""
