"""Whether a column is independent and Gaussian, what to say if it is not, and which intervals then hold.

`diagnosis.diagnose` makes the passes over the data. `trusted` and `outside` read its result.
"""
