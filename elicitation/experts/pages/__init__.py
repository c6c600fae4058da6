"""The expert's form, and the engineer's page for its wording."""
