"""The review page and its tables."""
