"""Writing a change request, and finding the ones that wait."""
