"""REST for managing a panel."""
