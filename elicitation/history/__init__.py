"""Versions: comparing them, tracing an entry, reverting, and files that come back."""
