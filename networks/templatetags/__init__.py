"""Template filters for the pages of a network."""
