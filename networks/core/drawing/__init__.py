"""Where a network's nodes are placed, and the data from which pages draw it."""
