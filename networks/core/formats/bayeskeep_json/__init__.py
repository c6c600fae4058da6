"""BayesKeep's own JSON format, `bayeskeep/1`, which loses nothing."""
