"""REST for constraints."""
