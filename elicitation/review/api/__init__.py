"""REST for proposing, deciding and merging, and for the tables that differ."""
