"""Analyses of a stored version, which change nothing, and the one runner that does them at once or as jobs."""
