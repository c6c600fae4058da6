"""Networks, their versions and their members."""
