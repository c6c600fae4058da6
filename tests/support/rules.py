"""A small habitat model with ordered and numeric nodes, and a rule of each kind for it."""

import numpy as np

from networks.core.network import Network
from networks.core.node import Kind
from tests.support.networks import node
from tests.support.operations import op

SCORES = {"cover": {"poor": 0, "fair": 1, "good": 3}, "depth": {"shallow": 0, "middling": 2, "deep": 1}}
COUNTING = {"cover": ["fair", "good"], "depth": ["deep"]}
LEVELS = {"depth": {"shallow": "poor", "middling": "good", "deep": "fair"}}
RULES = {
    "any": op("set_rule", node="habitat", rule="any", when=COUNTING, then="good", otherwise="poor"),
    "all": op("set_rule", node="habitat", rule="all", when=COUNTING, then="good", otherwise="fair"),
    "at_least": op("set_rule", node="habitat", rule="at_least", k=2, when=COUNTING, then="good", otherwise="poor"),
    "worst": op("set_rule", node="habitat", rule="worst", levels=LEVELS),
    "best": op("set_rule", node="habitat", rule="best", levels=LEVELS, spread=0.4),
    "score": op(
        "set_rule", node="habitat", rule="score", scores=SCORES, weights={"cover": 2}, thresholds={"fair": 2, "good": 7}
    ),
    "formula": op("set_rule", node="volume", rule="formula", formula="depth * ponds"),
}


def pond():
    """cover → habitat ← depth → volume ← ponds."""
    third = np.full((3, 3, 3), 1 / 3)
    depths = ((0.0, 1.0), (1.0, 2.0), (2.0, 4.0))
    volumes = ((0.0, 2.0), (2.0, 6.0), (6.0, None))
    return Network.of(
        "pond",
        [
            node("cover", "poor fair good", [0.2, 0.3, 0.5], ordered=True),
            node("depth", "shallow middling deep", [0.5, 0.25, 0.25], unit="m", intervals=depths),
            node("ponds", "one two four", [0.5, 0.3, 0.2], values=(1.0, 2.0, 4.0)),
            node("habitat", "poor fair good", third, ["cover", "depth"], ordered=True),
            node("volume", "small medium large", third, ["depth", "ponds"], intervals=volumes),
        ],
    )


def pond_with_worth():
    return pond().with_nodes([node("worth", "", np.zeros((3, 3, 1)), ["depth", "ponds"], kind=Kind.UTILITY)])
