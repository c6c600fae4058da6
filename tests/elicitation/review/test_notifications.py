"""Mail about review requests, decisions, comments and finished experts, through a real SMTP server."""

import pytest
from django.db import transaction
from django.utils import timezone

from elicitation.changes.services.open_change import open_change
from elicitation.experts.services.save_answers import submit
from elicitation.review.models import Notification
from elicitation.review.services.decisions import add_comment, approve, reject, request_changes
from elicitation.review.services.notifications import RETRY_AFTER, start_sending
from elicitation.review.services.places import place_named
from elicitation.review.services.reviewers import ask_for_review
from networks.services.members import remove_member
from tests.support.experts import afresh, answer_all, special_cases
from tests.support.operations import HAIL, MERGE, op
from tests.support.review import address, blockers, in_review, merged, proposed


@pytest.fixture
def server(smtp):
    return smtp()


@pytest.fixture
def arrived(server, run_jobs):
    """`arrived()` runs the jobs, and gives the recipient and the subject of each new mail."""

    def new_mail():
        run_jobs()
        found = [(mail["To"].removesuffix("@example.org"), mail["Subject"].strip()) for mail in server.messages]
        server.messages.clear()
        return found

    return new_mail


def about(words):
    return f"[garden] {words} “Slicker paths” (#1)"


def test_each_step_of_a_review_is_mailed_to_the_others(change, network, engineer, owner, server, arrived, run_jobs):
    ask_for_review(engineer, change, "owner")
    assert arrived() == [("owner", about("engineer asks you to review"))]
    request_changes(owner, change, change.proposal.digest, "Is <0.8> & more right?")
    run_jobs()
    assert f"Is <0.8> & more right?\r\n\r\nhttp://127.0.0.1:8000{address(change)}" in server.messages[0].get_content()
    assert arrived() == [("engineer", about("owner requested changes to"))]
    proposed(change)
    assert arrived() == [("owner", about("Ready for your review:"))]
    merged(in_review(owner, network, op("set_colour", nodes=["wet"], colour="red")))
    assert arrived() == []
    merged(change, owner)
    assert arrived() == [("engineer", about("owner approved")), ("owner", about("engineer merged"))]


def test_a_comment_is_mailed_to_the_author_and_to_its_own_thread(change, engineer, owner, arrived):
    row = place_named(change, "slippery", given={"wet": "yes"})
    on_row = "commented on the row of slippery where wet is yes in"
    add_comment(owner, change, "Really?", row)
    assert arrived() == [("engineer", about(f"owner {on_row}"))]
    add_comment(engineer, change, "A note", place_named(change, "slippery"))
    add_comment(engineer, change, "Another")
    assert arrived() == []
    add_comment(engineer, change, "Really.", row)
    assert arrived() == [("owner", about(f"engineer {on_row}"))]

    request_changes(owner, change, change.proposal.digest, "Too high.")
    arrived()
    add_comment(engineer, change, "Why?")
    assert arrived() == [("owner", about("engineer commented on"))]


def test_no_comment_reaches_one_who_opted_out_or_has_left(change, network, engineer, owner, arrived, api):
    api(owner).patch("/api/v1/account/", {"mail_decisions": False})
    add_comment(owner, change, "Really?")
    add_comment(engineer, change, "Really.")
    remove_member(owner, network, "engineer")
    add_comment(owner, change, "Between ourselves")
    assert arrived() == []


def test_a_finished_expert_is_announced_once(network, engineer, arrived, django_capture_on_commit_callbacks):
    change = open_change(engineer, network, "Add hail", [HAIL])
    expert = answer_all(engineer, change, special_cases(change))
    for _ in range(2):
        with django_capture_on_commit_callbacks(execute=True):
            submit(afresh(expert))
    assert arrived() == [("engineer", "[garden] Simulated expert has finished answering for “Add hail” (#1)")]


def test_mail_is_turned_off_on_the_page_and_through_rest(change, engineer, owner, arrived, api, client):
    assert api(owner).patch("/api/v1/account/", {"mail_review_requests": False}).json()["mail_decisions"]
    client.force_login(engineer)
    client.post("/account/mail/", {"mail_review_requests": "on"})
    assert not api(engineer).get("/api/v1/account/").json()["mail_decisions"]
    ask_for_review(engineer, change, "owner")
    approve(owner, change, change.proposal.digest)
    reject(engineer, change)
    assert arrived() == [("owner", about("engineer rejected"))]


def test_nothing_reaches_a_removed_member_or_follows_a_rollback(change, network, engineer, owner, arrived):
    with transaction.atomic():
        ask_for_review(engineer, change, "owner")
        transaction.set_rollback(True)
    approve(owner, change, change.proposal.digest)
    remove_member(owner, network, "engineer")
    reject(owner, change)
    assert (arrived(), Notification.objects.count()) == ([], 0)


@pytest.mark.parametrize("behaviour", ["refuse", "hang"])
def test_a_failing_server_undoes_nothing_and_is_tried_again(change, owner, server, arrived, settings, behaviour):
    server.behaviour, settings.EMAIL_TIMEOUT = behaviour, 0.3
    approve(owner, change, change.proposal.digest)
    assert Notification.objects.get().failures == 0  # The action itself has not called the server.
    assert (arrived(), blockers(change), Notification.objects.get().failures) == ([], [], 1)
    server.behaviour, settings.EMAIL_TIMEOUT = "accept", 10
    Notification.objects.update(due=timezone.now())
    start_sending()
    assert arrived() == [("engineer", about("owner approved"))]


def test_a_mail_that_keeps_failing_is_given_up(change, owner, server, arrived):
    server.behaviour = "refuse"
    approve(owner, change, change.proposal.digest)
    Notification.objects.update(failures=len(RETRY_AFTER))
    assert (arrived(), Notification.objects.count()) == ([], 0)


def test_a_title_stays_text_in_the_subject(network, engineer, server, run_jobs):
    title = "Größe\r\nBcc: other@example.org =?utf-8?q?x?="
    ask_for_review(engineer, open_change(engineer, network, title, [MERGE]), "owner")
    run_jobs()
    (message,) = server.messages
    assert " ".join(title.split()) in message["Subject"]
    assert (message["Bcc"], message["To"]) == (None, "owner@example.org")
