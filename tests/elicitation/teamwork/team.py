"""Two engineers and two simulated experts, who do at random whatever the services let them do to one network.

Each action returns what its actor was told or did knowingly, as a `Notice`, for `test_random_work` to check.
"""

from dataclasses import dataclass, field
from random import Random

from elicitation.assignments.services.confirmations import set_confirmations
from elicitation.assignments.services.entries import Entry
from elicitation.assignments.services.plans import plan_for
from elicitation.changes.models import OPEN
from elicitation.changes.services.go_ahead import NeedsGoAhead
from elicitation.changes.services.open_change import open_change, withdraw
from elicitation.drafting.services.rebase_change import RebaseConflict, rebase_change
from elicitation.drafting.services.revise_change import revise_change
from elicitation.experts.services.save_answers import save_answers, submit
from elicitation.history.services.revert_version import revert
from elicitation.panels.services import links
from elicitation.panels.services.agreement import agreed
from elicitation.panels.services.assignments import assign, assign_self, edit_assignment
from elicitation.panels.services.follow_expert import decide
from elicitation.review.services.propose_change import propose
from networks.services.load_version import load
from tests.support.experts import afresh, left_for, special_cases
from tests.support.jobs import run_pending
from tests.support.review import merged, reread

MOST_OPEN = 3


@dataclass
class Notice:
    change: object
    losses: list = field(default_factory=list)
    """The sentences about lost answers that the engineer accepted."""
    overlaps: list = field(default_factory=list)
    """The sentences about the newer version that the engineer overruled."""
    by_hand: object = None
    """The assignment whose answers the actor knowingly changed or put aside."""


class Team:
    def __init__(self, seed, network, engineers):
        self.random, self.network, self.engineers = Random(seed), network, engineers
        self.homes, self.names = {}, (f"n{n}" for n in range(10_000))

    def open_changes(self):
        self.network.refresh_from_db()
        return [reread(change) for change in self.network.changes.filter(status__in=OPEN).order_by("pk")]

    def act(self):
        """Does one thing, and returns its name and its notice. A service's refusal is raised."""
        changes = self.open_changes()
        weights = {"open": 4, "revert": 1} if len(changes) < MOST_OPEN else {}
        if changes:
            weights |= {"answer": 7, "confirm": 3, "follow": 2, "set_aside": 1, "share": 1, "edit": 2, "restate": 1}
            weights |= {"merge": 5, "withdraw": 0.3}
        if behind := [change for change in changes if change.is_behind]:
            weights["rebase"] = 8
        (name,) = self.random.choices(list(weights), list(weights.values()))
        among = behind if name == "rebase" else changes
        return name, getattr(self, name)(*([] if name in ("open", "revert") else [self.random.choice(among)]))

    def _operation(self, network):
        pick, name = self.random.choice, next(self.names)
        node, other = self.random.sample(list(network), 2)
        row = {parent: pick(network[parent].outcomes) for parent in node.parents[:1]}
        arc = {"op": "add_arc", "parent": other.name, "child": node.name}
        return pick(
            [
                {"op": "reassess", "node": node.name},
                {"op": "reassess", "node": node.name, "given": row},
                {"op": "add_outcomes", "node": node.name, "outcomes": [name]},
                {"op": "split_outcome", "node": node.name, "outcome": pick(node.outcomes), "into": [name, name + "'"]},
                {"op": "add_node", "node": name, "outcomes": ["yes", "no"], "parents": [], "children": [node.name]},
                {"op": "rename_node", "node": node.name, "to": name},
                {"op": "reorder_outcomes", "node": node.name, "outcomes": list(reversed(node.outcomes))},
                arc,
            ]
        )

    def _expert(self, change):
        return afresh(self.random.choice(list(change.assignments.all())))

    def _told_first(self, attempt):
        """Tries without a go-ahead, and then again with one for exactly what the refusal named."""
        try:
            attempt([])
        except NeedsGoAhead as refusal:
            attempt(refusal.losses)
            return refusal.losses
        return []

    def _staffed(self, change):
        """One expert answers from a link, and the other is the author, who has an inbox."""
        expert = assign(change.author, change, "Simulated expert")
        self.homes[expert.pk] = f"/answer/{links.renew(change.author, expert).secret}/"
        own = assign_self(change.author, change)
        self.homes[own.pk] = own.get_absolute_url()
        return Notice(change)

    def open(self):
        operation = self._operation(load(self.network.latest).source)
        return self._staffed(open_change(self.random.choice(self.engineers), self.network, "A change", [operation]))

    def revert(self):
        version = self.random.choice(list(self.network.versions.filter(number__isnull=False).order_by("number")))
        return self._staffed(revert(self.random.choice(self.engineers), version))

    def _revise(self, change, operations):
        def attempt(accepted):
            revise_change(change.author, reread(change), operations=operations, accept_losses=accepted)

        return Notice(change, self._told_first(attempt))

    def edit(self, change):
        if len(change.operations) > 1 and self.random.random() < 0.5:
            return self._revise(change, change.operations[:-1])
        return self._revise(change, [*change.operations, self._operation(plan_for(change, {}).working_copy.network)])

    def restate(self, change):
        """States the one constraint that this team ever makes, whether or not the network has it already."""
        node = self.random.choice(list(plan_for(change, {}).working_copy.network))
        constraint = {"name": "Survey", "variables": [node.name], "table": self._distribution(node.width)}
        others = [operation for operation in change.operations if operation["op"] != "integrate"]
        return self._revise(change, [*others, {"op": "integrate", "constraints": [constraint], "method": "addnode"}])

    def _distribution(self, size):
        weights = [self.random.uniform(1, 2) for _ in range(size)]
        return [weight / sum(weights) for weight in weights]

    def confirm(self, change):
        expert, decided = self._expert(change), agreed(change).decided
        keys = {node.name: node.key for node in plan_for(change, {}).working_copy.network}
        own = [
            said
            for said in special_cases(change)
            if expert.covers(keys[said["table"]]) and keys[said["table"]] not in decided
        ]
        set_confirmations(expert, [said for said in own if self.random.random() < 0.7])
        return Notice(change, by_hand=expert)

    def answer(self, change):
        expert, share = self._expert(change), self.random.choice([0.5, 1, 1, 1])
        asked = [question for question in left_for(expert) if self.random.random() < share]
        save_answers(expert, [Entry(q.id, self._distribution(len(q.outcomes) + 1)[1:]) for q in asked])
        if not left_for(expert):
            submit(afresh(expert))
        return Notice(change)

    def follow(self, change):
        tables = agreed(change).undecided or [sheet.node.key for sheet in plan_for(change, {}).worksheets.values()]
        if not tables:
            return Notice(change)
        table = plan_for(change, {}).working_copy.network.by_key[self.random.choice(tables)].name
        follow = self.random.choice([None, *(expert.pk for expert in change.assignments.all())])
        return Notice(
            change, self._told_first(lambda accepted: decide(change.author, change, table, follow, "", accepted))
        )

    def set_aside(self, change):
        expert = self._expert(change)
        edit_assignment(change.author, expert, set_aside=not expert.set_aside)
        return Notice(change, by_hand=expert)

    def share(self, change):
        expert, tables = self._expert(change), list(plan_for(change, {}).worksheets)
        edit_assignment(change.author, expert, tables=[table for table in tables if self.random.random() < 0.5])
        return Notice(change, by_hand=expert)

    def rebase(self, change):
        engineer = self.random.choice(self.engineers)

        def with_losses(overrule):
            return self._told_first(lambda accepted: rebase_change(engineer, reread(change), overrule, None, accepted))

        try:
            return Notice(change, with_losses(overrule=False))
        except RebaseConflict as conflict:
            if conflict.detail["obstacles"]:
                return self.withdraw(change)
            return Notice(change, with_losses(overrule=True), conflict.detail["overlaps"])

    def merge(self, change):
        propose(change.author, change)
        run_pending()
        if reread(change).proposal is None:  # Its constraint cannot be met.
            return self.withdraw(change)
        merged(change, next(engineer for engineer in self.engineers if engineer != change.author))
        return Notice(change)

    def withdraw(self, change):
        withdraw(change.author, change)
        return Notice(change)
