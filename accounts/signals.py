"""How accounts reach the `networks` app, which lies above this one and so cannot be imported."""

from django.dispatch import Signal

# Sent with `invitation` (to a network) and `user`. A receiver returns why that user may not accept it, or nothing.
invitation_opened = Signal()

# Sent with `invitation` (to a network) and `user`, inside the transaction that accepts it. A receiver may raise.
invitation_accepted = Signal()

# Sent inside the transaction that deactivates or reactivates an account.
activity_changed = Signal()
