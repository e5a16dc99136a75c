"""The likelihood of values that are known only to lie below, above or between limits."""
