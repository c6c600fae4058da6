"""What differs between two networks, and what follows from it: the substance of a review."""
