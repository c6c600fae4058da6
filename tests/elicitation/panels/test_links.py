import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts.models import AuditEntry
from accounts.services import audit
from elicitation.assignments.models import Assignment, Link
from elicitation.experts.pages.visits import PAGES
from elicitation.experts.services.save_answers import submit
from elicitation.panels.services import links
from elicitation.panels.services.assignments import assign, assign_self
from groundwork.errors import Error
from tests.support.experts import afresh, answer
from tests.support.review import merged, proposed, reread


def test_the_secret_is_stored_nowhere(link):
    assert link.secret not in str([list(model.objects.values()) for model in (Link, Assignment, AuditEntry)])


@pytest.mark.parametrize("end", ["expired", "revoked", "replaced"])
def test_a_link_that_has_ended_opens_nothing(expert, engineer, client, home, holder, end):
    if end == "expired":
        Link.objects.update(expires_at=timezone.now())
    else:
        (links.revoke if end == "revoked" else links.renew)(engineer, expert)
    response = client.get(home)
    assert (response.status_code, "Add hail" in response.text) == (404, False)
    assert holder.get("/api/v1/assignment/questions/").status_code == 401


def test_a_link_opens_nothing_of_the_networks(holder, path):
    assert holder.get(f"/api/v1{path}assignments/").status_code == 401


def test_reading_changes_nothing_and_shows_nobody_elses_answers(expert, invite, change, client, home):
    answer(invite("Second expert"), lambda question: [0.123], comment="A private reason.")
    inputs = proposed(change).inputs
    for page in PAGES:
        response = client.get(home + ("" if page == "start" else page.replace("_", "-") + "/"), follow=True)
        assert response.status_code == 200
        assert "no-store" in response["Cache-Control"]
        assert response["Referrer-Policy"] == "strict-origin"
        assert not re.search(r"Second expert|private reason|12\.3|0\.123", response.getvalue().decode())
    assert (reread(change).inputs, afresh(expert).submitted_at) == (inputs, None)


def test_a_link_says_when_its_request_is_merged(expert, change, owner, client, home):
    answer(expert)
    merged(proposed(change), owner)
    assert "now part of the model" in client.get(home + "questions/").text


def test_a_members_own_assignment_gets_no_link(change, engineer, owner):
    with pytest.raises(Error, match="has no link"):
        links.renew(owner, assign_self(engineer, change))


@pytest.fixture
def mailed(change, engineer, settings):
    settings.EMAIL_URL = "smtp://localhost"
    expert = assign(engineer, change, "First <expert>", "expert@example.org")
    return expert, links.renew(engineer, expert, send=True)


def a_week_passes():
    Assignment.objects.update(mailed_at=timezone.now() - timedelta(days=8))
    links.send_reminders()
    links.send_reminders()


def test_a_mailed_link_is_followed_by_two_reminders_which_leave_it_working(mailed, mailoutbox):
    expert, first = mailed
    assert first.url in mailoutbox[0].body
    assert "Dear First <expert>," in mailoutbox[0].body
    for sent in (2, 3, 3):
        a_week_passes()
        assert len(mailoutbox) == sent
    reminder = re.search(r"/answer/(\w+)/", mailoutbox[-1].body)[1]
    assert links.holder_of(first.secret) == links.holder_of(reminder) == expert


def test_a_reminder_that_fails_does_not_count_and_is_tried_again_a_day_later(mailed, smtp):
    (expert, first), server = mailed, smtp()
    server.behaviour = "refuse"
    a_week_passes()
    trail = audit.of_network(expert.change.network_id).filter(action__contains="remind")
    assert [entry.action for entry in trail] == ["could not mail a reminder to an expert"]
    assert (afresh(expert).reminders, links.valid_until(afresh(expert))) == (0, first.expires_at)
    server.behaviour = "accept"
    expert.links.update(expires_at=F("expires_at") - timedelta(days=1))
    links.send_reminders()
    assert len(server.messages) == afresh(expert).reminders == 1


@pytest.mark.parametrize("reason", ["revoked", "submitted"])
def test_no_reminder_goes_to_whoever_is_done(mailed, engineer, mailoutbox, reason):
    if reason == "revoked":
        links.revoke(engineer, mailed[0])
    else:
        answer(mailed[0])
        submit(afresh(mailed[0]))
    a_week_passes()
    assert len(mailoutbox) == 1
