"""DNE, the text format of Netica."""
