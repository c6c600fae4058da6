"""An app whose only purpose is its kinds of job."""
