"""The endpoint with which an engineer sets the words that experts read about a node."""

from typing import Annotated

from pydantic import Field

from elicitation.assignments.services.plans import plan_for
from elicitation.assignments.services.wording import Words, examples, set_wording, worded_nodes
from elicitation.panels.api.base import PanelView
from groundwork.api import Exact, Input, Page, Reply, Trimmed
from groundwork.limits import NAME_LENGTH
from networks.core.node import Node

Phrase = Annotated[Trimmed, Field(max_length=NAME_LENGTH)]


class NewWording(Input):
    """What is left out or empty gets its default."""

    node: Exact
    title: Phrase = ""
    question: Phrase = ""
    """Ends the node's questions."""
    phrases: dict[str, Phrase] = {}
    """By outcome: “who have flu”."""


class Wording(Reply):
    node: str
    title: str
    question: str
    phrases: dict[str, str]
    examples: list[str]
    """Questions that speak of the node, as experts read them."""


class Wordings(PanelView):
    def get(self) -> Page[Wording]:
        """The wording of each node that the request's questions speak of. The subject noun is the network's."""
        return self.page(worded_nodes(self.change), together=self._wordings)

    def post(self, body: NewWording) -> Wording:
        """Sets one node's wording, for this request and later ones."""
        set_wording(self.user, self.change, body.node, body.title, body.question, body.phrases)
        return self._wordings([plan_for(self.change, {}).working_copy.network[body.node]])[0]

    def _wordings(self, nodes: list[Node]) -> list[Wording]:
        words = Words(self.change, plan := plan_for(self.change, {}))
        return [
            Wording.of(
                edited := words.edited(node),
                node=node.name,
                phrases={
                    outcome: edited.phrases[key]
                    for outcome, key in zip(node.outcomes, node.outcome_keys, strict=True)
                    if key in edited.phrases
                },
                examples=[words.sentence(question) for question in examples(plan, node)],
            )
            for node in nodes
        ]
