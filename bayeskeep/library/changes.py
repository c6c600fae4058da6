"""Changing a network from Python: planning operations, and carrying and pooling the answers to a plan."""

from collections.abc import Mapping, Sequence

import analysis.core.needless_arcs
import elicitation.core.plan
import elicitation.core.questions.pooling
from analysis.core.needless_arcs import ArcWorth
from bayeskeep.library.values import AnyNetwork, Json, as_network
from elicitation.core.plan import Plan
from elicitation.core.questions.answers import Answers
from elicitation.core.questions.carried_answers import carry
from networks.core.inference import Evidence


def plan(
    network: AnyNetwork,
    operations: Sequence[Json],
    confirmations: Sequence[Json] = (),
    evidence: Sequence[Evidence] = (),
) -> Plan:
    """What is left to assess after the operations, given the special cases and shortcuts that are confirmed."""
    return elicitation.core.plan.plan(as_network(network), operations, confirmations or (), evidence or ())


def carry_answers(before: Plan, answers: Answers, after: Plan) -> dict[str, list[float]]:
    """The answers that still apply after other confirmations, other operations or a rebase."""
    return {id: carried.numbers for id, carried in carry(before, answers, after).items()}


def pool(
    plan: Plan, answers: Mapping[str, Answers], weights: Mapping[str, float] | None = None
) -> dict[str, list[float]]:
    """The weighted mean of several experts' answers, each under the expert's name."""
    for own in answers.values():
        plan.questionnaire.read(own)
    return {id: pooled.numbers for id, pooled in elicitation.core.questions.pooling.pool(answers, weights).items()}


def needless_arcs(network: AnyNetwork) -> list[ArcWorth]:
    """Rank the arcs by the I-divergence that removing one would cause, for each number that it would save."""
    return analysis.core.needless_arcs.needless_arcs(as_network(network))
