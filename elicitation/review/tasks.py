"""Importing `proposing` registers its kind of job, and its receiver for submitted answers."""

import elicitation.review.proposing  # noqa: F401
