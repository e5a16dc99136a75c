"""`gausslab self-test`: shows that an installation or a build is whole, with no display."""
