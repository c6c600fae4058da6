"""Pools a panel's answers into one for each question, and says what still keeps the request from review."""

import json
from dataclasses import dataclass

from propcache import cached_property

from elicitation.assignments.models import Assignment, Panel
from elicitation.assignments.services.confirmation_sets import (
    ConfirmationSet,
    Decisions,
    agreed_choices,
    confirmation_sets,
    counted_assignments,
    decisions,
    panel_of,
)
from elicitation.assignments.services.confirmations import own_plan
from elicitation.assignments.services.estimates import remaining
from elicitation.assignments.services.gather_answers import GivenAnswers, by_table, gather, numbers_in
from elicitation.assignments.services.plans import plan_for, with_saved_cases
from elicitation.changes.models import ChangeRequest
from elicitation.core.plan import Fill, Plan
from elicitation.core.questions.estimating.estimate import Estimates, OwnEstimates
from elicitation.core.questions.pooling import Pooled, pool
from elicitation.panels.services.pooled_estimates import estimates_by_expert, pooled_estimates
from groundwork import limits
from groundwork.cache import cached
from groundwork.shapes import Shape
from groundwork.wording import counted, quoted
from networks.core.number_text import percent_text


class Bound(Shape):
    """The most by which the missing answers could move any probability."""

    given: str
    bound: float


@dataclass(frozen=True)
class Pool:
    """The pooled answers, with the plan that they answer.

    It changes only with the request's `inputs`, so it is cached.
    """

    plan: Plan
    confirmation_sets: dict[str, list[ConfirmationSet]]
    gathered: dict[int, GivenAnswers]
    pooled: dict[str, Pooled]
    experts: list[Assignment]

    @cached_property
    def own_estimates(self) -> dict[int, OwnEstimates]:
        return estimates_by_expert(self.experts, self.plan, self.gathered, self.pooled)

    @cached_property
    def estimates(self) -> Estimates:
        return pooled_estimates(self.experts, self.plan, self.gathered, self.own_estimates)


def agreed(change: ChangeRequest) -> "Agreement":
    """The state of the request's panel as it is now."""
    inputs = ChangeRequest.objects.values_list("inputs", flat=True).get(pk=change.pk)
    return Agreement(change, panel_of(change), _pool(change, inputs))


def has_enough(change: ChangeRequest) -> bool:
    """Whether the asking was stopped early and the bounds still allow that.

    It reads no answer unless it was stopped.
    """
    return panel_of(change).tolerance is not None and agreed(change).has_enough


@cached(key=lambda change, inputs: (change.base_id, change.pk, inputs, json.dumps(change.operations)))
def _pool(change: ChangeRequest, inputs: int) -> Pool:
    held, experts = confirmation_sets(change), list(counted_assignments(change))
    plan = plan_for(change, agreed_choices(held, decisions(change)))
    gathered = gather(experts, plan)
    for expert in (expert for expert in experts if expert.tables):
        tables = by_table(plan, gathered[expert.pk])
        gathered[expert.pk] = {key: given for table in expert.tables for key, given in tables[table].items()}
    pooled = pool({pk: numbers_in(own) for pk, own in gathered.items()}, {e.pk: e.weight for e in experts})
    return Pool(plan, held, gathered, pooled, experts)


class Agreement:
    """The state of a panel: its pooled answers and estimates, its disagreements, its gaps, and the bounds."""

    def __init__(self, change: ChangeRequest, panel: Panel, pool: Pool) -> None:
        self.change, self.panel, self.pool, self.plan = change, panel, pool, pool.plan
        self.answers = {key: pooled.numbers for key, pooled in pool.pooled.items()}

    @property
    def estimates(self) -> Estimates:
        """The questions into whose numbers an estimate goes. These numbers take the place of any in `answers`."""
        return self.pool.estimates

    @cached_property
    def _settled(self) -> set[str]:
        """The ids of the questions that have an answer or an estimate."""
        return {*self.answers, *self.estimates.answers}

    @property
    def needs_fillers(self) -> bool:
        return len(self._settled) < self.plan.count

    @property
    def fill(self) -> Fill:
        """How the proposal completes the answers. While anything is `missing`, there can be no proposal."""
        return self.estimates if self.estimates.answers else self.needs_fillers

    @cached_property
    def names(self) -> dict[int, str]:
        """Each assignment's expert, by the assignment's id."""
        return dict(self.change.assignments.values_list("pk", "name"))

    @cached_property
    def decided(self) -> Decisions:
        return decisions(self.change)

    @cached_property
    def undecided(self) -> list[str]:
        """The keys of the tables on whose confirmations experts differ."""
        return [
            table for table, held in self.pool.confirmation_sets.items() if len(held) > 1 and table not in self.decided
        ]

    @cached_property
    def overruled(self) -> list[str]:
        """Sentences about the experts who lost answers to the engineer's decision, and have yet to give new ones."""
        found = []
        for table in self.decided if not self.has_enough else ():
            blocks = [block for block in self.plan.questionnaire.blocks if block.node.key == table]
            for expert in counted_assignments(self.change).filter(pk__in=self.panel.decisions[table]["awaits"]):
                own = self.pool.gathered.get(expert.pk, {})
                left = sum(key not in own for block in blocks for key in block.ids)
                if expert.is_estimating and (plan := own_plan(expert)).count <= limits.QUESTIONS:
                    left = min(left, remaining(expert, plan).likely[table])
                if left and expert.covers(table) and not expert.only:
                    asked = (
                        f"{'more' if expert.is_estimating else counted(left, 'question')} about {blocks[0].node.label}"
                    )
                    found.append(f"Since you chose whom to follow, {expert.name} is asked {asked}.")
        return found

    @cached_property
    def disagreements(self) -> dict[str, float]:
        """For each question on which experts differ, how far apart they are. The greatest comes first."""
        distances = {
            key: pooled.disagreement(self.plan.questionnaire.place(key)[0].form)
            for key, pooled in self.pool.pooled.items()
            if len(pooled.answers) > 1
        }
        return {key: distances[key] for key in sorted(distances, key=lambda key: -distances[key]) if distances[key]}

    @cached_property
    def unknown(self) -> list[str]:
        """The questions to which the only answer is "I don't know", and which are not estimated."""
        return sorted({key for own in self.pool.gathered.values() for key in own} - self._settled)

    @cached_property
    def fillers(self) -> set[str]:
        """The ids of the questions that nobody could answer, and for which the engineer has accepted a filler."""
        return set(self.panel.fillers).intersection(self.unknown)

    @cached_property
    def sent_back(self) -> set[str]:
        return {key for own in self.pool.gathered.values() for key, given in own.items() if given.is_sent_back}

    @property
    def unanswered(self) -> int:
        """The questions with no answer, estimate or accepted filler."""
        return self.plan.count - len(self._settled) - len(self.fillers)

    @cached_property
    def _stopping(self) -> tuple[list[Bound], str]:
        if self.plan.count > limits.QUESTIONS:
            return [], "Nothing can be bounded until the special cases are confirmed."
        plan, cases = with_saved_cases(self.change, self.plan)
        found, network = plan.bounds(self.answers, self.fill or True), plan.working_copy.network
        bounds = [Bound(given="With no evidence", bound=found.prior)]
        for (name, outcome), bound in (found.new_outcomes | found.reassessed).items():
            label = network[name].label_of(outcome)
            bounds.append(Bound(given=f"Given that {network[name].label} is {label}", bound=bound))
        bounds += [
            Bound(given=f'In the saved case "{c.name}"', bound=b) for c, b in zip(cases, found.cases, strict=True)
        ]
        return [] if found.refusal else bounds, found.refusal

    @property
    def bounds(self) -> list[Bound]:
        """What the answers that were not given could move, whether fillers or estimates stand in for them."""
        return self._stopping[0]

    @property
    def no_stopping(self) -> str:
        """Why stopping early is ruled out for this request, or "" if it is not."""
        return self._stopping[1]

    def why_not_within(self, tolerance: float) -> str:
        """Why the asking cannot be stopped at this tolerance, or "" if it can."""
        if self.no_stopping:
            return self.no_stopping
        worst = max(self.bounds, key=lambda bound: bound.bound)
        if worst.bound <= tolerance:
            return ""
        return (
            f"{worst.given}, the missing answers could move a probability by {percent_text(worst.bound)}, "
            f"which is more than {percent_text(tolerance)}. Get more answers first."
        )

    @property
    def has_enough(self) -> bool:
        """Whether the asking was stopped early, and every bound is still within the tolerance."""
        return self.panel.tolerance is not None and not self.why_not_within(self.panel.tolerance)

    @cached_property
    def missing(self) -> list[str]:
        """Sentences that say what keeps the request from review. It is ready when there are none."""
        if self.undecided:
            tables = quoted(self.plan.working_copy.network.by_key[table].label for table in self.undecided)
            return [f"The experts differ on what can be kept in {tables}. Decide whom to follow."]
        found = self.plan.faults(self.answers) if self.answers else []
        found += self.overruled
        if self.sent_back:
            found.append(f"A second answer is awaited for {counted(len(self.sent_back), 'question')}.")
        tolerance = self.panel.tolerance if self.unanswered else 1
        if tolerance is None:
            found += self._lacking
        elif self.needs_fillers:
            found.append(self.why_not_within(tolerance))
        return [sentence for sentence in found if sentence]

    @property
    def _lacking(self) -> list[str]:
        """Sentences about the questions that are `unanswered`. With a tolerance, their count says little."""
        gaps = len(self.unknown) - len(self.fillers)
        if not any(expert.is_estimating for expert in self.pool.experts):
            lacking = f"There is no answer yet to {self.unanswered:,} of {counted(self.plan.count, 'question')}."
            return [lacking, f"To {gaps:,} of those, the only reply is “I don't know”." * bool(gaps)]
        settled, blocks = self._settled | self.fillers, self.plan.questionnaire.blocks
        tables = dict.fromkeys(b.node.label for b in blocks if len(b) > len(settled) or not settled.issuperset(b.ids))
        unknown = f"To {counted(gaps, 'question')}, the only reply is “I don't know”."
        return [f"More answers are needed about {quoted(tables)}.", unknown * bool(gaps)]
