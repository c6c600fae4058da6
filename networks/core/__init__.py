"""Networks and constraints as immutable values, inference, and file formats. No Django."""
