from elicitation.core.plan import plan
from networks.core.network import Network
from networks.core.node import Kind, Node
from tests.support.networks import garden, node


def after(*operations, base=None):
    """The network that the operations make, with every question given the same small number."""
    made = plan(base or garden(), list(operations))
    return made.apply({question.id: [0.2] * len(question.outcomes) for question in made.questions})


def set_row(node, given, numbers):
    return {"op": "set_rows", "node": node, "rows": [{"given": given, "numbers": numbers}]}


def integrate(variables, table, name="Survey"):
    return {"op": "integrate", "constraints": [{"name": name, "variables": variables, "table": table}]}


def umbrella(rain):
    comfort = node("comfort", "", [[[70], [0]], [[80], [100]]], ["weather", "take"], kind=Kind.UTILITY)
    take = Node("take", ("umbrella", "nothing"), kind=Kind.DECISION, title="What to take")
    return Network.of("umbrella", [node("weather", "rain sun", [rain, 1 - rain]), take, comfort])


SPLIT = {"op": "split_outcome", "node": "wet", "outcome": "yes", "into": ["damp", "soaked"]}
MERGE = {"op": "merge_outcomes", "node": "rain", "outcomes": ["light", "heavy"], "into": "some"}
