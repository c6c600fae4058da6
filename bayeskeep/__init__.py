"""Pull requests for Bayesian networks."""
