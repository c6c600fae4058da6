"""What a change request announces to the parts of the app that import it, and that it cannot call."""

from django.dispatch import Signal

change_closed_unmerged = Signal()
"""Sent with `change` inside the transaction that withdraws or rejects it."""
