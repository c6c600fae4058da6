"""Opening, finding, updating and closing change requests."""
