"""The REST endpoints for accounts."""
