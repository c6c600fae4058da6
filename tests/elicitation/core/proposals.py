from elicitation.core.plan import plan
from tests.support.networks import garden


def after(*operations, base=None):
    """The network that the operations make, with every question given the same small number."""
    made = plan(base or garden(), list(operations))
    return made.apply({question.id: [0.2] * len(question.outcomes) for question in made.questions})


def set_row(node, given, numbers):
    return {"op": "set_rows", "node": node, "rows": [{"given": given, "numbers": numbers}]}


def integrate(variables, table, name="Survey"):
    return {"op": "integrate", "constraints": [{"name": name, "variables": variables, "table": table}]}


SPLIT = {"op": "split_outcome", "node": "wet", "outcome": "yes", "into": ["damp", "soaked"]}
MERGE = {"op": "merge_outcomes", "node": "rain", "outcomes": ["light", "heavy"], "into": "some"}
