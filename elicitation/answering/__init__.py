"""Assignments, and the experts who confirm cases and answer questions."""
