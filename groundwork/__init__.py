"""What every other package stands on: errors, limits, and the plumbing of pages and REST."""
