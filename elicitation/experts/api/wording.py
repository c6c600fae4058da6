"""The words that experts read."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.services.access import signed_in_user
from elicitation.assignments.services.plans import plan_for
from elicitation.assignments.services.wording import Words, examples, set_wording, worded_nodes
from elicitation.changes.models import ChangeRequest
from elicitation.panels.api.base import PanelView
from groundwork.api.fields import Input, Shaped, Text
from groundwork.limits import NAME_LENGTH
from networks.core.node import Node


class NodeWording(Input):
    """What is left out or empty gets its default."""

    node = Text(trim_whitespace=False)
    title = Text(required=False, allow_blank=True, max_length=NAME_LENGTH)
    question = Text(required=False, allow_blank=True, max_length=NAME_LENGTH, help_text="Ends the node's questions.")
    phrases = serializers.DictField(
        child=Text(allow_blank=True, max_length=NAME_LENGTH), required=False, help_text="By outcome: “who have flu”."
    )


class WordedSerializer(serializers.Serializer):
    node = serializers.CharField()
    title = serializers.CharField()
    question = serializers.CharField()
    phrases = Shaped(dict[str, str])
    examples = Shaped(list[str], help_text="Questions that speak of the node, as experts read them.")


def _worded(change: ChangeRequest, nodes: list[Node]) -> list[dict[str, Any]]:
    plan = plan_for(change, {})
    words = Words(change, plan)
    return [
        {
            "node": node.name,
            "title": (edited := words.edited(node)).title,
            "question": edited.question,
            "phrases": {
                o: edited.phrases[k]
                for o, k in zip(node.outcomes, node.outcome_keys, strict=True)
                if k in edited.phrases
            },
            "examples": [words.sentence(question) for question in examples(plan, node)],
        }
        for node in nodes
    ]


class Wordings(PanelView):
    serializer_class = WordedSerializer

    @extend_schema(responses=WordedSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        """The wording of each node that the request's questions speak of. The subject noun is the network's."""
        change = self.change()
        return self.get_paginated_response(_worded(change, list(self.paginate_queryset(worded_nodes(change)) or ())))

    @extend_schema(request=NodeWording, responses=WordedSerializer)
    def post(self, request: Request, **path: Any) -> Response:
        """Sets one node's wording, for this request and later ones."""
        change = self.change()
        body = NodeWording.read(request.data)
        name = body.pop("node")
        set_wording(signed_in_user(request), change, name, **body)
        return Response(_worded(change, [plan_for(change, {}).draft.network[name]])[0])
