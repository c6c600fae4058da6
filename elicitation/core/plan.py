"""The plan of a change request: what must be asked, and the network that answers make of it.

    operations → confirmations → questions → answers → proposed network

A plan is a pure function of the first two. It works out each thing when that is first wanted, so costs and offers
need neither inference nor a single `Question`.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Literal

from propcache import cached_property

from elicitation.core.apply_operations import perform
from elicitation.core.follow_rules import RuleGap, rule_gaps
from elicitation.core.operations import Operation, read_operations
from elicitation.core.operations.learning import Learn
from elicitation.core.questions import stopping
from elicitation.core.questions.answers import Answers, Numbers, Questionnaire
from elicitation.core.questions.blocks import Question
from elicitation.core.questions.confirmations import read_confirmations, resolve
from elicitation.core.questions.costs import Cost, all_special_cases, costs
from elicitation.core.questions.estimating.estimate import Estimate, Estimates, marked
from elicitation.core.questions.fill_tables import Filled, fill
from elicitation.core.questions.lay_out_request import lay_out_request
from elicitation.core.questions.offers import Offer, confirmable, derived_rows, offered
from elicitation.core.questions.worksheet import Worksheet
from elicitation.core.tables import estimated_rows
from elicitation.core.working_copy import Loss, WorkingCopy
from groundwork import limits
from groundwork.errors import Error
from groundwork.public import Displayed
from groundwork.shapes import parse
from integration.core.fit import fit, refit
from integration.core.progress import Progress
from integration.core.result import Result
from integration.core.reuse import needs_fit
from networks.core.inference import Evidence
from networks.core.inference.evidence import masks_of
from networks.core.network import Network
from networks.core.node import Kind
from networks.core.origins import Origin
from networks.core.targets import checked_targets
from networks.core.true_pieces import without_untrue_pieces
from networks.core.validation import checked

Fill = bool | Literal["estimate"] | Estimates
"""What questions without answers get: a refusal, accepted fillers, or estimates.

`Estimates` take the place of any answers to their questions, and leave the other open questions to fillers."""
Learner = Callable[[Learn, Network], Network]
"""Finds the records that an operation names, and gives the source after it has learned from them."""
NO_BOUND_WITH_LEARNING = "No bound can be proved, since learning from the records could magnify a filler."


@dataclass(frozen=True)
class Proposal:
    """The network that a request proposes, with the fit that made it."""

    network: Network
    """Fitted, with its `.source`, `.constraints` and `.method`."""
    fit: Result | None
    """Nothing if there are no constraints, or the base's fit still stands."""


@dataclass(frozen=True)
class Row:
    node: str
    given: dict[str, str]
    numbers: list[float]


def plan(network: Network, operations: object, confirmations: object = (), evidence: object = ()) -> "Plan":
    """Work out what must be asked after these operations, given these confirmations. Both are lists of JSON.

    `evidence` has further cases by which to order the questions and bound an early stop, in the request's new names.
    """
    read = read_operations(operations)
    made = Plan(network, read, perform(network, read), confirmations, evidence)
    if made.count > limits.QUESTIONS:
        # A request that the special cases could bring within the limit can be opened, though not yet answered.
        _questionnaire(made.special_worksheets).check_size()
    return made


class Plan(Displayed):
    """The questions that some operations leave for an expert, and the network that the answers make.

    Get one from `plan`. Wherever a method takes `answers`, they map a question's `id` to a list with one number for
    each of its `outcomes`. The outcomes that a question does not list take the rest.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> plan = bk.plan(bk.example(), [{"op": "reassess", "node": "fever", "given": {"illness": "flu"}}])
    >>> plan
    <Plan: 1 questions, 2 numbers>
    >>> [(question.node, question.given, question.outcomes) for question in plan.questions]
    [('fever', {'illness': 'flu'}, ['none', 'mild'])]
    """

    __internal__ = (
        "working_copy", "worksheets", "questionnaire", "special_worksheets", "structure", "new_outcomes",
        "choosing", "row", "derived_row", "faults", "source", "proposal", "operations",
        "learning", "learning_by", "learned",
    )  # fmt: skip

    def __init__(
        self,
        base: Network,
        operations: Sequence[Operation],
        working_copy: WorkingCopy,
        confirmations: object,
        evidence: object,
    ) -> None:
        self.base, self.operations, self.working_copy = base, operations, working_copy
        self.constraints, self.method = tuple(working_copy.constraints.values()), working_copy.method
        read = read_confirmations(() if confirmations is None else confirmations)
        self.confirmations = [said.model_dump(exclude_defaults=True) for said in read]
        self.evidence: list[Evidence] = parse(list[Any], () if evidence is None else evidence, "The evidence cases")
        for case in self.evidence:
            masks_of(working_copy.network, case)
        self.targets: list[str] = []
        self.learning = [operation for operation in operations if isinstance(operation, Learn)]
        self._learner: Learner | None = None
        self._confirmed = resolve(working_copy, read)
        self.worksheets = lay_out_request(working_copy, self._confirmed)
        self.questionnaire = _questionnaire(self.worksheets)

    def __repr__(self) -> str:
        return f"<Plan: {self.count:,} questions, {self.numbers:,} numbers>"

    # What the request does

    @cached_property
    def structure(self) -> Network:
        """The source after the operations, with fillers for whatever is asked."""
        return fill(self.working_copy.network, self.worksheets, {}, Origin.NOT_ASSESSED).network

    @cached_property
    def losses(self) -> list[Loss]:
        return [loss() for loss in self.working_copy.losses]

    @cached_property
    def new_outcomes(self) -> list[tuple[str, str]]:
        """The chance nodes' outcomes that the request adds or splits off, and those of its new nodes."""
        born = self.working_copy.born
        return [
            (node.name, outcome)
            for node in self.working_copy.network
            if node.kind is Kind.CHANCE
            for outcome, key in zip(node.outcomes, node.outcome_keys, strict=True)
            if (node.key, key) in born and len(born[node.key, key].sources) < 2
        ]

    @cached_property
    def rule_gaps(self) -> list[RuleGap]:
        """The rules that no longer give their tables, each with what it lacks. A `set_rule` can supply that."""
        return rule_gaps(self.working_copy)

    # What it costs, and what can be confirmed

    @property
    def count(self) -> int:
        return len(self.questionnaire)

    @property
    def numbers(self) -> int:
        return sum(worksheet.numbers for worksheet in self.worksheets.values())

    @cached_property
    def special_worksheets(self) -> dict[str, Worksheet]:
        return lay_out_request(self.working_copy, all_special_cases(self.working_copy, self._confirmed))

    @cached_property
    def costs(self) -> list[Cost]:
        general = lay_out_request(self.working_copy, {}) if self._confirmed else self.worksheets
        return costs(self.working_copy.network.order, general, self.special_worksheets, self.worksheets)

    @cached_property
    def confirmable(self) -> list[Offer]:
        """Every special case and shortcut that applies, given the confirmations so far."""
        savings = {cost.table: cost.general - cost.special for cost in self.costs}
        return confirmable(self.worksheets, self._confirmed, savings)

    @cached_property
    def offers(self) -> list[Offer]:
        """The special cases and shortcuts to put to an expert: those that are confirmed, or likely to save work."""
        return offered(self.confirmable)

    def confirming(self, confirmations: object) -> "Plan":
        """Return the plan for the same operations, with these confirmations in place of the present ones.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan = bk.plan(bk.example(), [{"op": "add_outcomes", "node": "illness", "outcomes": ["pneumonia"]}])
        >>> plan.numbers, plan.confirming([offer.confirmation() for offer in plan.offers]).numbers
        (28, 8)
        """
        made = Plan(self.base, self.operations, self.working_copy, confirmations, self.evidence)
        return made.aimed_at(self.targets).learning_by(self._learner)

    def choosing(self, chosen: Mapping[str, Collection[str]]) -> "Plan":
        """The same request with these offers confirmed, each id with its chosen values.

        What does not apply is left out, such as a shortcut whose special case was withdrawn.
        """
        made = self.confirming([])
        for shortcuts in (False, True):
            said = {}
            for offer in made.confirmable:
                if offer.id in chosen and offer.is_shortcut == shortcuts:
                    with suppress(Error):  # a chosen outcome or parent is gone
                        said[offer.table.key, offer.change] = offer.confirmation(chosen[offer.id])
            made = made.confirming([*made.confirmations, *said.values()]) if said else made
        return made

    # Asking

    def aimed_at(self, targets: Sequence[str]) -> "Plan":
        """Return the same plan, with the questions that could move these nodes most put first.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan = bk.plan(bk.example(), [{"op": "reassess", "node": "season"}, {"op": "reassess", "node": "sneezing"}])
        >>> plan.questions[0].node, plan.aimed_at(["sneezing"]).questions[0].node
        ('season', 'sneezing')
        """
        if (names := checked_targets(self.working_copy.network, targets)) == self.targets:
            return self
        aimed = copy(self)
        aimed.targets = names
        vars(aimed).pop("questions", None)
        return aimed

    @cached_property
    def questions(self) -> list[Question]:
        """All the questions, the most important first, judged by the prior and the plan's evidence."""
        return self.ranked({}, given_new_outcomes=False)

    def question(self, id: str) -> Question:
        return self.questionnaire.question(id)

    def ranked(self, answers: Answers, limit: int | None = None, given_new_outcomes: bool = True) -> list[Question]:
        """Return the questions that have no answer yet, the most important first, and at most `limit` of them.

        A question is important if its row is often reached, for each number that it costs. That is judged under the
        prior, under the plan's evidence and, with `given_new_outcomes`, given each new outcome. If the plan has
        targets, a question is important if its row could move one of them far.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan = bk.plan(bk.example(), [{"op": "reassess", "node": "fever"}])
        >>> [question.given["illness"] for question in plan.ranked({})]
        ['cold', 'allergy', 'flu']
        """
        numbers, new = self.questionnaire.read(answers), self.new_outcomes if given_new_outcomes else []
        network = self._as_queried(self._fill(numbers).network)
        missing = self.questionnaire.missing(numbers)
        order = stopping.ranked(network, self.worksheets, missing, self.evidence, new, self.targets)
        return self.questionnaire.questions(order[:limit])

    def filled(self, answers: Answers) -> Network:
        """Return the new source as far as it is answered, before any fit. Other rows hold fillers, not assessed.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan = bk.plan(bk.example(), [{"op": "reassess", "node": "season"}])
        >>> plan.filled({})["season"].rows.tolist()
        [[0.5, 0.5]]
        """
        return fill(
            self.working_copy.network, self.worksheets, self.questionnaire.read(answers), Origin.NOT_ASSESSED
        ).network

    def row(self, id: str, answers: Answers) -> Row:
        """The full row that a question belongs to. Fillers stand in for its answers that are missing."""
        block, slot = self.questionnaire.place(id)
        worksheet = {block.node.name: self.worksheets[block.node.name]}
        network = fill(
            self.working_copy.network, worksheet, self.questionnaire.read(answers), Origin.NOT_ASSESSED
        ).network
        return _row(network, block.node.name, int(block.first_rows[slot]))

    def derived_row(self, offer: Offer, answers: Answers) -> Row | None:
        """One row that a confirmed shortcut derives, for the expert to check, once the answers determine any."""
        filled, name = self._fill(self.questionnaire.read(answers)), offer.table.name
        rows = derived_rows(self.worksheets[name], offer.change, filled)
        if not rows.size:
            return None
        commonest = stopping.reach(filled.network, [name])[name][rows].argmax()
        return _row(filled.network, name, int(rows[commonest]))

    def faults(self, answers: Answers) -> list[str]:
        """Where answers that are each valid contradict a confirmed shortcut."""
        return self._fill(self.questionnaire.read(answers)).faults

    # Estimating

    def next(self, answers: Answers, count: int = 1, tolerance: float | None = None) -> list[Question]:
        """Return the open questions that are most worth asking, if the rest will be estimated.

        With a tolerance, they finish one table before the next, and there are none once every table's estimated
        error is within it. Without one, they come from the tables with the greatest errors.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan, answers = bk.plan(bk.example(), [{"op": "reassess", "node": "fever"}]), {}
        >>> while questions := plan.next(answers, tolerance=0.05):
        ...     answers[questions[0].id] = [0.2, 0.3]
        >>> plan.estimate(answers).errors["fever"] <= 0.05
        True
        """
        return self.estimate(answers).next(count, tolerance)

    def estimate(self, answers: Answers) -> Estimate:
        """Estimate the open questions from the kept rows and from `answers`, which are in the order of answering.

        The result has the estimated `answers`, and each table's estimated error in `errors`. That is the mean total
        variation distance of its rows from what the expert would say. It is an estimate, and not a bound.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan = bk.plan(bk.example(), [{"op": "reassess", "node": "fever"}])
        >>> plan.estimate({}).errors
        {'fever': inf}
        >>> estimate = plan.estimate({plan.next({})[0].id: [0.2, 0.3]})
        >>> len(estimate.answers) == plan.count - 1
        True
        """
        network = self.working_copy.network
        first = network.ancestors(self.targets)  # Their tables are asked first, and parents still precede children.
        worksheets = dict(sorted(self.worksheets.items(), key=lambda pair: pair[0] not in first))
        return Estimate(network, worksheets, self.questionnaire, answers)

    # Stopping early

    def bound(self, answers: Answers) -> float:
        """Return the most that the missing answers could move any probability, under the prior or the plan's evidence.

        Raises `Error` where no bound can be proved, as in an influence diagram or if constraints must be refitted.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan = bk.plan(bk.example(), [{"op": "reassess", "node": "fever", "given": {"illness": "flu"}}])
        >>> round(plan.bound({}), 2)  # the probability of flu
        0.13
        """
        filled = self._fill(self.questionnaire.read(answers))
        if refusal := self._why_no_bound(filled):
            raise Error(refusal)
        return stopping.plain_bound(self._as_queried(filled.network), filled, self.evidence) if filled.open else 0.0

    def bounds(self, answers: Answers, fill: Fill = True) -> stopping.Bounds:
        """Return the sharper bounds by which an early stop is judged. Each is at most `bound` for the same evidence.

        There is one for the `prior`, one for each of the plan's evidence `cases`, one given each of the
        `new_outcomes`, and one given the rarest outcome of each node that is `reassessed`. `worst` is the largest.
        Where no bound can be proved, all are 1 and `refusal` says why.
        With `fill="estimate"` they hold for estimated rows in place of fillers.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan = bk.plan(bk.example(), [{"op": "reassess", "node": "fever", "given": {"illness": "flu"}}])
        >>> round(plan.bounds({}).prior, 2), round(plan.bounds({}).reassessed["fever", "high"], 2)
        (0.09, 1.0)
        """
        filled = self._completed(answers, fill)
        refusal = self._why_no_bound(filled)
        if refusal or not filled.open:
            bound = float(bool(refusal))
            return stopping.Bounds(
                bound, (bound,) * len(self.evidence), dict.fromkeys(self.new_outcomes, bound), refusal
            )
        reassessed = [name for name in filled.slack if self.worksheets[name].replaces_old_rows]
        return stopping.bounds(self._as_queried(filled.network), filled, self.evidence, self.new_outcomes, reassessed)

    def _why_no_bound(self, filled: Filled) -> str:
        return NO_BOUND_WITH_LEARNING if self.learning and filled.open else self._why_not_stop(filled)

    def _why_not_stop(self, filled: Filled) -> str:
        if not filled.open:
            return ""
        # A filler may equal the base's row, so that only the missing answer would call for a fit.
        fitted = filled.network.ancestors(name for constraint in self.constraints for name in constraint.axes)
        return stopping.refusal(
            filled, self.worksheets, not fitted.isdisjoint(filled.open) or self._needs_fit(filled.network)
        )

    # Learning

    def learning_by(self, learner: Learner | None) -> "Plan":
        """The same plan, with access to records. A plan without a learner shows the request apart from its learning."""
        if learner is self._learner:
            return self
        made = copy(self)
        made._learner = learner
        return made

    def learned(self, source: Network) -> Network:
        """The source after the `learn` operations, each of which starts from the result of the one before."""
        for operation in self.learning:
            source = self._learner(operation, source) if self._learner else source
        return source

    # The result

    def source(self, answers: Answers, fill: Fill = False) -> Network:
        """The new source, before learning and fitting. With `fill`, open questions get fillers or estimates."""
        filled = self._completed(answers, fill)
        unfilled = self._completed({**answers, **fill.answers}, True) if isinstance(fill, Estimates) else filled
        if refusal := " ".join(filled.faults) or ("" if fill == "estimate" else self._why_not_stop(unfilled)):
            raise Error(refusal)
        outdated = [
            node for node in filled.network if node.estimated_error is not None and not estimated_rows(node).any()
        ]
        source = filled.network.with_nodes(replace(node, estimated_error=None) for node in outdated)
        return checked(without_untrue_pieces(source))

    def proposal(self, answers: Answers, fill: Fill = False, progress: Progress | None = None) -> Proposal:
        source = self.learned(self.source(answers, fill))
        if self._needs_fit(source):
            result = fit(source, self.constraints, self.method, progress)
            return Proposal(result.network, result)
        return Proposal(refit(self.base, source, self.constraints, self.method), None)

    def apply(self, answers: Answers, fill: Fill = False, progress: Progress | None = None) -> Network:
        """Return the new network that the answers make, fitted again to its constraints.

        Every question needs an answer, unless you stop early with `fill`. The rows that are left then get fillers,
        which are accepted and stay marked. With `fill="estimate"` they get the numbers of `estimate`, with the origin
        "estimated", and each node keeps its table's `estimated_error`. `progress` is as in `integrate`.

        Examples
        --------
        >>> import bayeskeep as bk
        >>> plan = bk.plan(bk.example(), [{"op": "reassess", "node": "season"}])
        >>> plan.apply({plan.questions[0].id: [0.25]})["season"].rows.tolist()
        [[0.25, 0.75]]
        """
        return self.proposal(answers, fill, progress).network

    def _completed(self, answers: Answers, fill: Fill) -> Filled:
        if fill == "estimate":
            return self.estimate(answers).filled
        if isinstance(fill, Estimates):
            given = {id: numbers for id, numbers in answers.items() if id not in fill.answers}
            return marked(self._completed(given, True), self._completed({**given, **fill.answers}, True), fill.errors)
        if isinstance(fill, str):
            raise Error(f'fill is {fill!r:.40}, and should be True, False or "estimate".')
        numbers = self.questionnaire.read(answers)
        if not fill:
            self.questionnaire.require_all(numbers)
        return self._fill(numbers)

    def _fill(self, numbers: Numbers) -> Filled:
        return fill(self.working_copy.network, self.worksheets, numbers, Origin.ACCEPTED_FILLER)

    def _needs_fit(self, source: Network) -> bool:
        return needs_fit(self.base, source, self.constraints, self.method)

    def _as_queried(self, source: Network) -> Network:
        """The fitted network where that takes no work, and otherwise the source."""
        return source if self._needs_fit(source) else refit(self.base, source, self.constraints, self.method)


def _questionnaire(worksheets: Mapping[str, Worksheet]) -> Questionnaire:
    return Questionnaire(block for worksheet in worksheets.values() for block in worksheet.blocks)


def _row(network: Network, name: str, row: int) -> Row:
    return Row(name, network.given(name, row), network[name].rows[row].tolist())
