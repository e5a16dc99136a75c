"""The Multivariate tab."""
