"""Opening data: reading in the background, and the preview of what was understood."""
