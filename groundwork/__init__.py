"""The code that every other package shares: errors, limits, the cache, and helpers for pages and REST."""
