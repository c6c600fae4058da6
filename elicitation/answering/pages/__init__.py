"""The expert's form, and the engineer's page about the answers."""
