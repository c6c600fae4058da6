"""From the tables that a request leaves open to the questions about them, and from answers back to tables."""
