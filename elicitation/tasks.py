"""The job runner looks for kinds of job here. Each part of the app declares its own."""

import elicitation.answering.spreadsheets
import elicitation.answering.tasks
import elicitation.drafting.request_constraints
import elicitation.history.analyses
import elicitation.history.returning
import elicitation.review.tasks  # noqa: F401
