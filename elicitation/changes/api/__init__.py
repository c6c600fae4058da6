"""What the REST views of change requests share."""
