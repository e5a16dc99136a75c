"""The checks of `gausslab self-test` that need no Qt."""
