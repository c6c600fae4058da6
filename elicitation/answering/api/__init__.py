"""REST for assignments: `expert` is what one expert can do, and `panel` what the engineer can."""
