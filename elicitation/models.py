"""Django looks for models here. Each part of the app declares its own."""

import elicitation.assignments.models
import elicitation.changes.models
import elicitation.history.models
import elicitation.review.models  # noqa: F401
