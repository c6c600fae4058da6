"""Making a request's proposal, deciding on it, and merging it."""
