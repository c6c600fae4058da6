"""The signal that a change request was closed without merging, for the parts of the app that this one cannot import."""

from django.dispatch import Signal

change_closed_unmerged = Signal()
"""Sent with `change` inside the transaction that withdraws or rejects it."""
