"""Writing, correcting and rebasing the operations of a change request, and the inbox that lists requests."""
