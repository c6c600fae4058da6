"""Assigning experts, following what they owe, and pooling their answers."""
