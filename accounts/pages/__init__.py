"""The pages for accounts."""
