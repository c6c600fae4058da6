"""Random allowed sequences of operations, with random confirmations."""

from contextlib import suppress
from itertools import count

import numpy as np

from elicitation.core.plan import plan
from groundwork.errors import Error
from tests.support.networks import random_network
from tests.support.operations import op

ASKING = ["add_outcomes", "split_outcome", "add_node", "add_arc", "reassess"]
PLAIN = ["rename_node", "rename_outcome", "reorder_outcomes"]
COPYING = ["same_as", "only_parents", "still_alike", "still_impossible"]
COMPUTING = ["remove_arc", "reverse_arc", "remove_node", "merge_outcomes", "remove_outcome"]


def pick(rng, items):
    return list(items)[rng.integers(len(items))]


def random_operation(rng, network, kind, fresh):
    node, other = pick(rng, network.nodes.values()), pick(rng, network.nodes)
    name, outcome, parent = node.name, pick(rng, node.outcomes), pick(rng, node.parents or [other])
    shuffled = rng.permutation(node.outcomes).tolist()
    fields = {
        "add_outcomes": {"node": name, "outcomes": [fresh]},
        "split_outcome": {"node": name, "outcome": outcome, "into": [fresh, outcome]},
        "add_node": {"node": fresh, "outcomes": ["t", "f"], "parents": [other][: rng.integers(2)], "children": [name]},
        "add_arc": {"parent": other, "child": name},
        "reassess": {"node": name, "given": {p: network[p].outcomes[0] for p in node.parents[:1]}},
        "rename_node": {"node": name, "to": fresh},
        "rename_outcome": {"node": name, "outcome": outcome, "to": fresh},
        "reorder_outcomes": {"node": name, "outcomes": shuffled},
        "remove_arc": {"parent": parent, "child": name},
        "reverse_arc": {"parent": parent, "child": name},
        "remove_node": {"node": name},
        "merge_outcomes": {"node": name, "outcomes": shuffled[:2], "into": fresh},
        "remove_outcome": {"node": name, "outcome": outcome},
    }
    return op(kind, **fields[kind])


def random_plan(seed, kinds, shortcuts=()):
    rng, network = np.random.default_rng(seed), random_network(seed, nodes=4, zeros=0.3)
    made, fresh = plan(network, []), (f"x{n}" for n in count())
    while len(made.operations) < 1 + seed % 4:
        operation = random_operation(rng, made.structure, pick(rng, kinds), next(fresh))
        with suppress(Error):
            made = plan(network, [*made.operations, operation])
    chosen = {}
    for cases in (["ignored_outcome", "split_outcome", "assumed_constant"], shortcuts):
        for offer in made.confirmable:
            if offer.case in cases and rng.random() < (0.3 if offer.is_shortcut else 0.9):
                chosen[offer.id] = [
                    pick(rng, c.options).value for c in offer.choices for _ in range(1 + c.many) if c.options
                ]
        made = made.choosing(chosen)
    return made
