from django.dispatch import Signal

# Sent with `user`, `network` (a UUID), `role` and `inviter`, inside the transaction that accepts an invitation to a
# network. A receiver refuses by raising an `Error`.
invitation_accepted = Signal()
