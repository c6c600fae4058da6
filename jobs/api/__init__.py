"""REST for jobs."""
