"""REST for one expert, by their link or as a member."""
