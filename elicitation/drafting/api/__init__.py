"""REST for opening, editing and rebasing change requests."""
