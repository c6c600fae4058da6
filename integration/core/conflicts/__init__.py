"""Constraints that no network can meet: the proof, its explanation, and the compromise that is offered instead."""
