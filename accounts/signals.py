"""Signals about invitations and deactivated accounts, for the `networks` app, which this one cannot import."""

from django.dispatch import Signal

# Sent with `invitation` (to a network) and `user`. A receiver returns why that user may not accept it, or nothing.
invitation_opened = Signal()

# Sent with `invitation` (to a network) and `user`, inside the transaction that accepts it. A receiver may raise.
invitation_accepted = Signal()

# Sent inside the transaction that deactivates or reactivates an account.
activity_changed = Signal()
