"""Reviewing a change request: building its proposed network, showing the consequences, approving and merging."""
