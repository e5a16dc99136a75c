"""Users' files to named numeric columns."""
