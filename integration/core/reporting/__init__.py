"""What an engineer reads about a fit, as JSON."""
