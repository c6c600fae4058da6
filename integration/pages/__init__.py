"""The pages that list, enter and check constraints."""
