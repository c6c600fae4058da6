from django.dispatch import Signal

change_closed_unmerged = Signal()
"""Sent with `change` inside the transaction that withdraws or rejects it."""
