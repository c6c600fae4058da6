"""Short ways to write operations, and to carry them out on a network value with made-up answers."""

import numpy as np

from elicitation.core.plan import plan
from networks.core.network import Network
from networks.core.node import Kind, Node
from networks.core.origins import Origin, origins_of
from tests.support.networks import garden, node


def op(name, /, **fields):
    return {"op": name, **fields}


def said(table, about, case, **fields):
    return {"table": table, "about": about, "case": case, **fields}


def first_choices(offer):
    return [choice.options[0].value for choice in offer.choices if choice.node]


def with_special_cases(made):
    special = [offer for offer in made.confirmable if not offer.is_shortcut]
    return made.confirming([offer.confirmation(first_choices(offer)) for offer in special])


def random_answers(made, seed=0, concentration=1.0):
    rng = np.random.default_rng(seed)
    return {q.id: rng.dirichlet([concentration] * (len(q.outcomes) + 1))[:-1].tolist() for q in made.questions}


def answers_from(truth, made):
    """What an expert who believes the network `truth` answers. A parent that is left out has its first outcome."""
    answers = {}
    for question in made.questions:
        known = truth[question.node]
        at = tuple(truth[p].index(question.given[p]) if p in question.given else 0 for p in known.parents)
        row = dict(zip(known.outcomes, known.table[at].tolist(), strict=True))
        whole = sum(row[part] for part in (*question.outcomes, *question.remainder)) if question.share_of else 1
        answers[question.id] = [row[outcome] / whole for outcome in question.outcomes]
    return answers


def done(network, *operations):
    """The network after operations that ask nothing."""
    return plan(network, operations).apply({})


def origins(of):
    return np.array([origin.label for origin in Origin])[origins_of(of.origins)].tolist()


def numbers_asked(made, table=None):
    return sum(len(question.outcomes) for question in made.questions if table in (None, question.node))


def umbrella():
    """An influence diagram: weather → forecast → take (a decision), and comfort depends on weather and take."""
    return Network.of(
        "umbrella",
        [
            node("weather", "sun rain", [0.7, 0.3]),
            node("forecast", "fine foul", [[0.8, 0.2], [0.1, 0.9]], ["weather"]),
            Node("take", ("yes", "no"), ("forecast",), kind=Kind.DECISION),
            node("comfort", "", [[[20], [100]], [[70], [0]]], ["weather", "take"], kind=Kind.UTILITY),
        ],
    )


def changed(network, *operations, seed=0):
    """The network after the operations, with seeded numbers for every question."""
    rng = np.random.default_rng(seed)
    made = plan(network, list(operations))
    return made.apply({q.id: rng.dirichlet(np.ones(len(q.outcomes) + 1))[:-1].tolist() for q in made.questions})


def content(network):
    """Everything but the order of the nodes and the versions in the stamps."""
    fields = ("name", "outcomes", "outcome_keys", "parents", "title", "outcome_titles", "description", "table_digest")
    return {node.key: [node.details, *(getattr(node, field) for field in fields)] for node in network}


def successors(made, node_key, outcome_key):
    """The keys of what an outcome has become in a plan."""
    found = made.working_copy.network.by_key[node_key]
    return np.compress(made.working_copy.successors(found, [outcome_key]), found.outcome_keys).tolist()


def set_row(node, numbers, **given):
    return op("set_rows", node=node, rows=[{"given": given, "numbers": numbers}])


def after(*operations, base=None):
    """The network that the operations make, with every question given the same small number."""
    made = plan(base or garden(), list(operations))
    return made.apply({question.id: [0.2] * len(question.outcomes) for question in made.questions})


def integrate(variables, table, name="Survey"):
    return {"op": "integrate", "constraints": [{"name": name, "variables": variables, "table": table}]}


def blind_umbrella(rain):
    """An influence diagram in which the decision is made without a forecast."""
    comfort = node("comfort", "", [[[70], [0]], [[80], [100]]], ["weather", "take"], kind=Kind.UTILITY)
    take = Node("take", ("umbrella", "nothing"), kind=Kind.DECISION, title="What to take")
    return Network.of("umbrella", [node("weather", "rain sun", [rain, 1 - rain]), take, comfort])


SPLIT = {"op": "split_outcome", "node": "wet", "outcome": "yes", "into": ["damp", "soaked"]}
MERGE = {"op": "merge_outcomes", "node": "rain", "outcomes": ["light", "heavy"], "into": "some"}
HAIL = {"op": "add_outcomes", "node": "rain", "outcomes": ["hail"]}
SLICKER = set_row("slippery", [0.8, 0.2], wet="yes")
OVERRULED = [set_row("season", [0.9, 0.1]), integrate(["season"], [0.5, 0.5])]
