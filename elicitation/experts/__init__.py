"""The expert's side of an assignment: the form, its REST twin, and saving what they enter."""
