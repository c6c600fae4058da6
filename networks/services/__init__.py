"""What can be done to a network. Each function checks its own permissions."""
