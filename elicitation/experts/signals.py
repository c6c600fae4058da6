from django.dispatch import Signal

answers_submitted = Signal()
"""Sent once an expert's submission is committed, with `change`."""
