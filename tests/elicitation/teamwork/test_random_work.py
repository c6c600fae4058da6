"""Whatever two engineers and two experts do, in whatever order, nothing is lost unannounced and every page agrees."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest

from elicitation.assignments.models import Answer
from elicitation.assignments.services.confirmations import own_plan
from elicitation.assignments.services.gather_answers import gather
from elicitation.core.questions.blocks import Form
from elicitation.panels.services.agreement import agreed
from groundwork.errors import Error
from networks.core.diff import Diff, TableDiff
from networks.core.origins import Origin, origins_of
from networks.services.load_version import load
from tests.elicitation.teamwork.team import Team
from tests.support.review import reread

ACTIONS = {
    "open",
    "edit",
    "answer",
    "confirm",
    "follow",
    "set_aside",
    "rebase",
    "restate",
    "withdraw",
    "merge",
    "revert",
}


@dataclass
class Facts:
    """What an expert is asked and has said, worked out question by question."""

    in_use: set
    unanswered: int


def facts_of(expert):
    plan = own_plan(expert)
    given = gather([expert], plan)[expert.pk]
    asked = [] if expert.set_aside else [q.id for q in plan.questions if expert.covers(q.node_key)]
    return Facts({given[key].answer for key in asked if key in given}, sum(key not in given for key in asked))


def check_that_losses_were_announced(change, notice, earlier, now):
    for expert in change.assignments.all():
        lost = earlier[expert.pk].in_use - now[expert.pk].in_use if expert.pk in earlier else ()
        if lost and expert != notice.by_hand:
            assert any(loss.startswith(f"{len(lost)} of {expert.name}'s answers") for loss in notice.losses)


def check_that_the_pool_is_the_mean_of_the_answers_in_use(change, now):
    agreement = agreed(change)
    if agreement.undecided:
        return
    for expert in change.assignments.all():
        pooled = {given.answer for given in agreement.pool.gathered.get(expert.pk, {}).values()}
        assert pooled == now[expert.pk].in_use
    for key, numbers in agreement.answers.items():
        said = [own[key].numbers for own in agreement.pool.gathered.values() if key in own]
        assert numbers == pytest.approx(np.mean(said, axis=0))


def check_that_overwriting_was_named(change, old_base, notice):
    """A row that was merged since `old_base` survives in the request's table, or an overlap names the table."""
    head, agreement = load(change.base).source, agreed(change)
    proposed = agreement.plan.filled(agreement.answers)
    for table in Diff(load(old_base).source, head).tables:
        if not (node := proposed.by_key.get(table.node.key)):
            assert notice.overlaps
            continue
        ours = TableDiff(head, proposed, node)
        is_stated = np.isin(origins_of(node.origins), [Origin.ASSESSED, Origin.IMPORTED]).reshape(node.rows.shape)
        is_replaced = (is_stated & ~np.isclose(ours.earlier[0], node.rows)).all(axis=1)
        rows = np.broadcast_to(np.arange(len(table.node.rows))[:, None], table.node.rows.shape)
        comes_from = np.nanmax(ours.aligned(rows.reshape(table.node.table.shape))[0], axis=1, initial=-1)
        is_set = (table.changed & np.isin(origins_of(table.node.origins), [Origin.ASSESSED]).reshape(rows.shape)).any(
            axis=1
        )
        for row in np.flatnonzero(is_set):
            if (comes_from == row).any() and is_replaced[comes_from == row].all():
                assert any(table.node.name in overlap or node.name in overlap for overlap in notice.overlaps)


def check_that_the_pages_agree(change, now, homes, client, api):
    path, rest = change.get_absolute_url(), api(change.author)
    client.force_login(change.author)
    panel = client.get(path + "answers/").text.split('class="expert-row"')[1:]
    listed = rest.get(f"/api/v1{path}assignments/").json()["results"]
    awaited = " ".join(rest.get(f"/api/v1{path}review/").json()["awaited"])
    to_answer = [item["link"] for item in rest.get("/api/v1/inbox/").json()["results"] if item["task"] == "answer"]
    for expert, row, found in zip(change.assignments.all(), panel, listed, strict=True):
        owes = now[expert.pk].unanswered
        is_submitted = bool(expert.submitted_at) and not owes and not expert.set_aside
        page = client.get(homes[expert.pk]).text
        assert (found["status"] == "submitted") == (">Submitted<" in row) == is_submitted
        assert ("set aside" in page) == (">Set aside<" in row) == expert.set_aside
        assert (f"{expert.name} owes" in awaited) == bool(owes)
        if expert.set_aside:
            continue
        assert found["questions"] - found["done"] == owes
        assert ("You have submitted" in page) == is_submitted
        assert not owes or re.search(rf"{expert.name} owes [^.]*\b{owes} answer", awaited)
        if expert.user_id:
            assert any(link.endswith(homes[expert.pk]) for link in to_answer) == (not is_submitted)


def check_that_the_merge_holds_the_pool(change):
    agreement, source = agreed(change), load(change.proposal).source
    for key, numbers in agreement.answers.items():
        if (question := agreement.plan.question(key)).form is Form.ROW:
            assert source[question.node].rows[source.row_of(question.node, question.given)][:-1] == pytest.approx(
                numbers
            )


def work(team, steps, client, api):
    """Returns how often each action was carried out, and how often something was announced."""
    done, facts, bases = Counter(), {}, {}
    for _ in range(steps):
        answers = Answer.objects.count()
        try:
            name, notice = team.act()
        except Error:
            continue
        done.update({name: 1, "losses": bool(notice.losses), "overlaps": bool(notice.overlaps)})
        assert Answer.objects.count() >= answers
        if (touched := reread(notice.change)).status == "merged":
            check_that_the_merge_holds_the_pool(touched)
        for change in team.open_changes():
            now = {expert.pk: facts_of(expert) for expert in change.assignments.all()}
            check_that_losses_were_announced(change, notice, facts, now)
            facts |= now
            if change == touched:
                check_that_the_pool_is_the_mean_of_the_answers_in_use(change, now)
                check_that_the_pages_agree(change, now, team.homes, client, api)
                made_for = change.network.versions.get(number=change.restores + 1) if name == "revert" else change.base
                if bases.setdefault(change.pk, made_for) != change.base:
                    check_that_overwriting_was_named(change, bases[change.pk], notice)
                bases[change.pk] = change.base
    return done


def test_a_short_stretch_of_random_work(network, owner, engineer, client, api):
    done = work(Team(0, network, [owner, engineer]), 40, client, api)
    assert done["merge"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_long_stretches_of_random_work(network, owner, engineer, client, api, seed):
    done = work(Team(seed, network, [owner, engineer]), 150, client, api)
    assert done.keys() >= ACTIONS - {"withdraw"}
