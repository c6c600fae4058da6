"""Template filters for the pages about jobs."""
