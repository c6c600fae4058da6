"""Template tags for the pages about constraints."""
