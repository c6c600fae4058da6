"""What the pages and REST do with constraints."""
