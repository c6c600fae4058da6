"""Storing an expert's confirmations and questions, and finding which of their answers still apply."""
