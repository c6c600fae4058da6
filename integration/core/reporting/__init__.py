"""The reports of fits and checks that an engineer reads, as JSON."""
