"""The expert's pages say what is so, also after something has changed while one was open."""

import re

import pytest
from django.utils import timezone
from django.utils.html import escape

from elicitation.assignments.models import Assignment, Link
from elicitation.changes.services.open_change import open_change, store_edit
from elicitation.drafting.services.rebase_change import rebase_change
from elicitation.experts.services.save_answers import submit
from elicitation.panels.services import links
from elicitation.panels.services.assignments import assign
from elicitation.panels.services.follow_expert import decide
from elicitation.panels.services.stop_early import stop_early
from networks.core.network import Network
from tests.support.checklists import ticks
from tests.support.experts import afresh, answer, answer_all, special_cases
from tests.support.networks import node
from tests.support.operations import HAIL
from tests.support.review import merged, proposed, reread

SEASON = {"op": "reassess", "node": "season"}


def home_of(expert):
    return f"/answer/{links.renew(expert.created_by, expert).secret}/"


def edit(change, *operations):
    change = reread(change)
    store_edit(change.author, change, change.revision, operations=list(operations))


def drawn_reply(client, home):
    """Draws the checklist, and gives a function that says yes about rain on that page."""
    fields = ticks(client.get(home + "confirm/"), "ignored_outcome", only=["rain"])
    return lambda: client.post(home + "confirm/", fields, follow=True).text


def test_a_confirmation_drawn_before_an_edit_confirms_nothing(client, change, engineer):
    expert = assign(engineer, change, "First expert")
    say_yes = drawn_reply(client, home_of(expert))
    edit(change, {"op": "add_outcomes", "node": "rain", "outcomes": ["snow", "sleet"]})
    page = say_yes()
    assert "reply was not used" in page
    assert "“snow” or “sleet”" in page
    assert not expert.confirmations.exists()


def test_a_confirmation_drawn_before_a_rebase_is_asked_again_with_the_new_figures(
    client, change, engineer, owner, network
):
    expert = assign(engineer, change, "First expert")
    home = home_of(expert)
    say_yes = drawn_reply(client, home)
    other = open_change(owner, network, "Afresh", [{"op": "reassess", "node": "rain", "given": {"season": "dry"}}])
    answer_all(owner, other)
    merged(proposed(other), engineer)
    rebase_change(engineer, reread(change))
    assert "changed since you opened it" in say_yes()
    assert not expert.confirmations.exists()
    drawn_reply(client, home)()
    assert expert.confirmations.get().holds


def test_an_edit_elsewhere_leaves_an_open_confirmation_good(client, change, engineer):
    expert = assign(engineer, change, "First expert")
    say_yes = drawn_reply(client, home_of(expert))
    edit(change, SEASON, HAIL)
    assert "not used" not in say_yes()
    assert expert.confirmations.get().holds


def test_a_sheet_whose_questions_went_after_its_preview_says_so(client, home, expert, change):
    preview = client.post(home + "sheet/", {"text": "season,hail\ndry,2\nwet,7", "unit": "percentages"})
    edit(change, SEASON)
    page = client.post(
        home + "sheet/", {"answers": preview.context["answers"], "edition": expert.edition_id}, follow=True
    )
    assert "Not used, because the questions have changed since the preview: 2 rows." in page.text


def test_reloading_a_table_that_is_gone_leads_to_the_current_one(client, home, change):
    url = f"{home}grid/?id={client.get(home + 'grid/').context['grid'].first.id}"
    edit(change, SEASON)
    page = client.get(url, follow=True)
    assert (page.context["title"], "questions have changed" in page.text) == ("season", True)


def test_a_revoked_link_is_not_called_expired(client, expert, engineer):
    home = home_of(expert)
    links.revoke(engineer, expert)
    assert links.why_dead(home.split("/")[2]) in client.get(home).text
    assert "expired" not in client.get(home).text
    home = home_of(expert)
    Link.objects.update(expires_at=timezone.now())
    assert "expired" in client.get(home).text


def test_after_the_merge_an_expert_reads_their_own_answers_and_no_others(client, home, expert, invite, change, owner):
    answer(expert, lambda question: [0.125], confidence="sure", comment="From the <b>records</b>.")
    answer(invite("Second expert"), lambda question: [0.345], comment="A private reason.")
    merged(proposed(change), owner)
    page = client.get(home).text
    assert page.count("hail: 12.5 in 100; anything else: 87.5 in 100 (sure)") == 2
    assert page.count("From the &lt;b&gt;records") == 4
    assert "are still right" in page
    assert not re.search(r"34\.5|private reason|<form|>Change<", page)


def test_the_last_look_gives_every_number_of_an_answer(client, network, engineer):
    operation = {"op": "add_node", "node": "grade", "outcomes": list("abcdefghij")}
    expert = assign(engineer, open_change(engineer, network, "Add a grade", [operation]), "First expert")
    answer(expert, lambda question: [0.0125, 0.02, 0.03, 0.04, 0.05, 0.06, 0.07, 0.08, 0.09])
    figures = re.findall(r"\b([a-j]): ([\d.]+) in 100", client.get(home_of(expert) + "summary/").text)
    assert figures == list(zip("abcdefghij", ["1.25", "2", "3", "4", "5", "6", "7", "8", "9", "54.75"], strict=True))


def test_the_last_look_rounds_both_sides_of_a_comparison_alike(client, keep, engineer):
    network = keep(Network.of("one", [node("test", "negative positive", [0.897, 0.103])]))
    expert = assign(engineer, open_change(engineer, network, "Afresh", [{"op": "reassess", "node": "test"}]), "First")
    answer(expert, lambda question: [0.902])
    assert "for 90.2 in 100. Before, it was 89.7 in 100." in client.get(home_of(expert) + "summary/").text


def test_the_last_look_does_not_credit_an_expert_with_anothers_shortcut(client, home, expert, invite, change, engineer):
    same_as = {"table": "wet", "about": "rain", "case": "same_as", "outcome": "heavy"}
    second = invite("Second expert", [*special_cases(change), same_as])
    decide(engineer, change, "wet", second.pk)
    assert "from what you confirmed" in client.get(home_of(second) + "summary/").text
    page = client.get(home + "summary/").text
    assert "from what was settled for everyone" in page
    assert "from what you confirmed" not in page


def test_an_expert_who_owes_answers_after_an_edit_is_not_told_that_they_have_submitted(
    client, home, holder, expert, change
):
    answer(expert)
    submit(afresh(expert))
    assert "You have submitted" in client.get(home).text
    edit(change, HAIL, {"op": "add_outcomes", "node": "season", "outcomes": ["cold"]})
    brief = holder.get("/api/v1/assignment/").json()
    assert (brief["submitted_at"], bool(brief["news"])) == (None, True)
    page = client.get(home).text
    assert "You have submitted" not in page
    assert all(escape(sentence) in page for sentence in brief["news"])
    assert holder.post("/api/v1/assignment/submit/").status_code == 400


@pytest.mark.parametrize("page", ["", "questions/", "grid/", "sheet/", "summary/"])
def test_an_expert_who_is_set_aside_is_told_on_every_page(client, home, page):
    Assignment.objects.update(set_aside=True)
    assert "aside" in client.get(home + page).text


def test_enough_answers_is_said_only_while_the_early_stop_holds(client, home, expert, change, engineer):
    answer(expert, lambda question: [0.001], only=lambda question: question.given.get("sprinkler") != "on")
    stop_early(engineer, change, 0.25)
    assert "enough answers already" in client.get(home).text
    edit(change, HAIL, SEASON)
    assert "enough answers already" not in client.get(home).text


def test_a_wording_form_that_stays_open_during_a_reorder_and_a_rename_words_what_it_showed(
    client, engineer, change, path
):
    client.force_login(engineer)
    url = path + "answers/wording/?node=wet"
    form = client.get(url).context["form"]
    typed = {field.name: "that are soaked" if "“yes”" in field.label else field.value() or "" for field in form}
    reorder = {"op": "reorder_outcomes", "node": "wet", "outcomes": ["no", "yes"]}
    edit(change, HAIL, reorder, {"op": "rename_node", "node": "wet", "to": "damp"})
    page = client.post(url, typed, follow=True).context
    assert page["node"].name == "damp"
    assert {field.label: field.value() for field in page["form"] if field.name.startswith("phrase")} == {
        "Words for “yes”": "that are soaked",
        "Words for “no”": None,
    }
