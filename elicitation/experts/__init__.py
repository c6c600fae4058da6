"""The expert's side of an assignment: the form, the same steps in REST, and saving what they enter."""
