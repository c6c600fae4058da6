"""The signal that the example network was created, on which other apps add their own examples to it."""

from django.dispatch import Signal

# Sent with `user` and `network`, inside the transaction that creates the example, for the apps above to furnish it.
example_created = Signal()
