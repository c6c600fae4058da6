"""The REST twin of `networks.pages`."""
