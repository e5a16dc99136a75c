"""Files to tables: the formats, and their cells."""
