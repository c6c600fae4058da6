"""Works out the questions about the tables that a request leaves open, and fills those tables in from the answers."""
