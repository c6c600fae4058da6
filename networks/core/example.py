"""A small network to try things on, with a change and constraints that suit it. Its numbers are made up."""

from typing import Any

import numpy as np

from networks.core.network import Network
from networks.core.node import Node

SUBJECT = "patients"

CHANGE_TITLE = "Add pneumonia as an illness"
CHANGE_REASON = "The clinic now sees patients with pneumonia, which the network left out."
CHANGE: list[dict[str, Any]] = [{"op": "add_outcomes", "node": "illness", "outcomes": ["pneumonia"]}]

CONSTRAINTS: list[dict[str, Any]] = [
    {
        "name": "Vaccination by season",
        "variables": ["season", "vaccinated"],
        "table": [0.22, 0.18, 0.18, 0.42],
        "source": "A made-up survey",
    },
    {"name": "Days off work", "variables": ["off_work"], "table": [0.3, 0.7], "source": "A made-up survey"},
]


def example() -> Network:
    """Return a made-up network of seven nodes, about why a patient with a cough came to a clinic.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> bk.example()["illness"].outcomes
    ('cold', 'flu', 'allergy')
    """
    return Network.of(
        "Cough clinic",
        [
            _node("season", "Season", "winter summer", [0.4, 0.6]),
            _node("vaccinated", "Vaccinated against flu", "yes no", [0.35, 0.65]),
            _node(
                "illness",
                "Illness",
                "cold flu allergy",
                [[[0.8, 0.12, 0.08], [0.6, 0.34, 0.06]], [[0.48, 0.02, 0.5], [0.46, 0.06, 0.48]]],
                "season vaccinated",
            ),
            _node("fever", "Fever", "none mild high", [[0.7, 0.27, 0.03], [0.1, 0.3, 0.6], [0.97, 0.03, 0]], "illness"),
            _node("sneezing", "Sneezing", "yes no", [[0.7, 0.3], [0.25, 0.75], [0.9, 0.1]], "illness"),
            _node("flu_test", "Flu test", "positive negative", [[0.03, 0.97], [0.75, 0.25], [0.02, 0.98]], "illness"),
            _node("off_work", "Off work", "yes no", [[0.1, 0.9], [0.45, 0.55], [0.9, 0.1]], "fever"),
        ],
        "Why a patient with a cough came to the clinic. The numbers are made up, and are not for medical use.",
    )


def _node(name: str, title: str, outcomes: str, table: list[Any], parents: str = "") -> Node:
    return Node(name, tuple(outcomes.split()), tuple(parents.split()), np.array(table, dtype=float), title=title)
