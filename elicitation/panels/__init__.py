"""A panel is all the experts of one change request, as the engineer manages them and pools their answers."""
