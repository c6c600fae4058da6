"""Template tags and filters for the pages of change requests."""
