"""Which of a panel's disagreements matter: the targets under each expert's own answers, and under one answer at a time.

Where an expert gave no answer, the estimate from their other answers stands in. Failing that the pooled answer does,
and then a filler. Each network is refitted to its constraints, as the proposal would be.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from analysis.core.scenarios import Scenario, scenario
from elicitation.core.comparison.policies import ChangedChoice, best_policy
from elicitation.core.plan import Plan
from elicitation.core.questions.answers import Answers
from elicitation.core.questions.pooling import pool
from groundwork.errors import Error
from groundwork.public import Displayed
from groundwork.wording import counted
from networks.core.inference import Evidence
from networks.core.network import Network

MOST_QUESTIONS = 20
"""Only this many questions are tried one at a time: those on which the experts are furthest apart."""
ROUNDING = 1e-9


@dataclass(frozen=True)
class ExpertView:
    """The scenarios under one expert's answers."""

    expert: str
    scenarios: list[Scenario]
    choices: list[ChangedChoice] = field(default_factory=list)
    """Where the best choice is another than under the pooled answers."""
    refusal: str = ""
    """Why these answers make no network."""


@dataclass(frozen=True)
class Spread:
    """The lowest and the highest that one probability is, over the experts."""

    scenario: str
    node: str
    outcome: str
    low: float
    high: float


@dataclass(frozen=True)
class DisagreementEffect:
    """What it does to take each expert's answer to one question, with all the other answers pooled."""

    question: str
    changes_choice: bool
    widest: Spread | None
    """Of all the probabilities that are shown. Nothing if none moves."""
    utility_spread: float
    """The most that the expected utility differs, in any scenario."""


@dataclass(frozen=True, repr=False)
class ExpertScenarios(Displayed):
    """The scenarios under the pooled answers and under each expert's, and the disagreements that matter most first."""

    nodes: list[str]
    pooled: list[Scenario]
    experts: list[ExpertView]
    disagreements: list[DisagreementEffect]
    differing: int
    """On how many questions the experts differ."""
    unanswered: int
    """How many questions have a filler in place of an answer."""


def expert_scenarios(
    plan: Plan,
    answers: Mapping[str, Answers],
    pooled: Answers,
    nodes: Sequence[str],
    cases: Sequence[tuple[str, Evidence, Sequence[str]]],
    progress: Callable[[str], object] = str,
    estimates: Mapping[str, Answers] | None = None,
) -> ExpertScenarios:
    """`answers` and `estimates` are by expert.

    Each of `cases` is a scenario's name, its evidence, and the order of the decisions.
    """

    def scenarios_of(network: Network) -> list[Scenario]:
        return [scenario(network, name, evidence, nodes, order) for name, evidence, order in cases]

    def view(expert: str, own: Answers) -> ExpertView:
        try:
            network = plan.apply({**pooled, **own}, fill=True)
        except Error as error:
            return ExpertView(expert, [], refusal=str(error))
        policy = best_policy(agreed, network, order)[0]
        # Without an order that is needed, the scenarios ask for one, and no choice is compared in an assumed order.
        return ExpertView(
            expert, scenarios_of(network), policy.choices if policy and (order or not policy.order) else []
        )

    order = next((order for _, _, order in cases if order), ())
    agreed, views, effects = _pooled_network(plan, pooled), [], []
    for expert, own in answers.items():
        progress("Working out the targets under each expert's answers")
        views.append(view(expert, {**(estimates or {}).get(expert, {}), **own}))
    apart = {id: found.disagreement(plan.questionnaire.place(id)[0].form) for id, found in pool(answers).items()}
    differing = sorted(filter(apart.__getitem__, apart), key=lambda id: -apart[id])
    for id in differing[:MOST_QUESTIONS]:
        progress("Working out what each disagreement does")
        given = {tuple(own[id]): expert for expert, own in answers.items() if id in own}
        effects.append(_effect(id, [view(expert, {id: list(numbers)}) for numbers, expert in given.items()]))
    effects.sort(
        key=lambda e: (not e.changes_choice, e.widest.low - e.widest.high if e.widest else 0, -e.utility_spread)
    )
    return ExpertScenarios(list(nodes), scenarios_of(agreed), views, effects, len(differing), plan.count - len(pooled))


def _pooled_network(plan: Plan, pooled: Answers) -> Network:
    try:
        return plan.apply(pooled, fill=True)
    except Error as error:
        if (missing := plan.count - len(pooled)) and (
            plan.working_copy.network.is_influence_diagram or plan.constraints
        ):
            raise Error(
                "A filler could change a best choice or a fit, so the experts are compared once every question has an "
                f"answer. Nobody has answered {counted(missing, 'question')}."
            ) from error
        raise


def _effect(question: str, views: list[ExpertView]) -> DisagreementEffect:
    spreads, utility_spreads = [], [0.0]
    for alike in zip(*(view.scenarios for view in views if view.scenarios), strict=True):
        known = [found for found in alike if not found.refusal]
        for node, outcomes in known[0].probabilities.items() if known else ():
            for outcome in outcomes:
                numbers = [found.probabilities[node][outcome] for found in known]
                spreads.append(Spread(known[0].name, node, outcome, min(numbers), max(numbers)))
        utilities = [found.expected_utility for found in known if found.expected_utility is not None]
        if utilities and max(utilities) - min(utilities) > ROUNDING * max(map(abs, utilities)):
            utility_spreads.append(max(utilities) - min(utilities))
    moved = [spread for spread in spreads if spread.high - spread.low > ROUNDING * spread.high]
    widest = max(moved, key=lambda spread: round(spread.high - spread.low, 12), default=None)
    return DisagreementEffect(question, any(view.choices for view in views), widest, max(utility_spreads))
