"""Tracing entries to their origins, and opening requests that revert a version or take in an edited file."""
