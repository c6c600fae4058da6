"""An assignment is one expert's share of a change request: the questions put to them, and what they said.

This part stores and retrieves those. `panels` pools several assignments, and `experts` is the form that fills one in.
"""
