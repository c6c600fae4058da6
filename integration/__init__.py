"""Checking constraints and fitting networks to them, after Sun and Peng."""
