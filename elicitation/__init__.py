"""Change requests: operations, experts, review and merge."""
