import pytest

from elicitation.panels.services.agreement import agreed
from tests.support.experts import answer, left_for, special_cases


def test_an_engineer_answers_without_a_link_in_five_calls(api, engineer, change, path):
    client = api(engineer)
    own = f"/api/v1{path}assignments/{client.post(f'/api/v1{path}assignments/mine/').json()['id']}/"
    assert client.put(own + "confirmations/", {"confirmations": special_cases(change)}).json()["numbers"] == 4
    questions = client.get(own + "questions/").json()["results"]
    client.post(own + "answers/", {"answers": [{"question": q["id"], "numbers": [0.1]} for q in questions]})
    assert client.post(own + "submit/").json()["submitted_at"]
    panel = client.get(f"/api/v1{path}panel/").json()["overview"]
    assert (panel["answered"], panel["missing"]) == (4, [])


def test_a_new_assignment_shows_its_link_once(api, engineer, path, client):
    made = api(engineer).post(f"/api/v1{path}assignments/", {"name": "First expert", "tables": ["wet"]}).json()
    brief = client.get("/api/v1/assignment/", headers={"Authorization": f"Link {made['link']['secret']}"}).json()
    assert (brief["changes"], brief["tables"]) == (["rain can now also be “hail”."], ["wet"])
    (listed,) = api(engineer).get(f"/api/v1{path}assignments/").json()["results"]
    assert listed == {key: value for key, value in made.items() if key != "link"}


def test_offers_say_what_they_need_and_confirmations_come_back_as_they_were_sent(holder, change):
    url = "/api/v1/assignment/confirmations/"
    offer = next(offer for offer in holder.get(url).json()["offers"] if offer["case"] == "same_as")
    assert offer["choices"] == [{"node": "rain", "options": ["none", "light", "heavy"], "many": False}]
    sent = [*special_cases(change), {"table": "wet", "about": "rain", "case": "same_as", "outcome": "heavy"}]
    assert holder.put(url, {"confirmations": sent}).json()["confirmations"] == sent
    assert "yes: 97 in 100" in str(holder.get("/api/v1/assignment/implications/").json()["derived"])


def test_questions_are_paged_and_carry_their_answers(holder, expert):
    first = left_for(expert)[0]
    body = {"answers": [{"question": first.id, "typed": ["", "1 in 4"], "confidence": "guess"}]}
    assert holder.post("/api/v1/assignment/answers/", body).json()["answers"][0]["fate"] == "saved"
    page = holder.get("/api/v1/assignment/questions/?limit=1").json()
    assert (page["count"], page["results"][0]["answer"]["numbers"]) == (4, [0.75])
    assert page["results"][0]["text"].startswith("Of 100 cases where")
    assert holder.get("/api/v1/assignment/questions/?open=true").json()["count"] == 3


@pytest.mark.parametrize(
    "bad",
    [
        {"numbers": [True]},
        {"numbers": "0.1"},
        {"numbers": [0.1], "unknown": True},
        {},
        {"number": [0.1]},
        {"numbers": [0.1], "given_at": "0001-01-01T00:00:00+14:00"},
        {"typed": [0.1, ""]},
    ],
)
def test_a_bad_answer_is_refused(holder, expert, change, bad):
    body = {"answers": [{"question": left_for(expert)[0].id, **bad}]}
    assert holder.post("/api/v1/assignment/answers/", body).status_code == 400
    assert not agreed(change).answers


def test_members_read_an_experts_assignment_and_cannot_answer_it(api, expert, path, owner, viewer, outsider):
    url = f"/api/v1{path}assignments/{expert.pk}/"
    assert [api(user).get(url + "questions/").status_code for user in (viewer, outsider)] == [200, 404]
    assert [api(user).post(url + "answers/", {}).status_code for user in (owner, viewer, outsider)] == [403, 403, 404]


def test_the_engineers_choices(api, engineer, invite, change, path):
    client, panel = api(engineer), f"/api/v1{path}panel/"
    first, second = invite(), invite("Second expert", special_cases(change)[:1])
    for expert, number in ((first, 0.1), (second, 0.5)):
        answer(expert, lambda question, number=number: [number], only=lambda q: q.given.get("sprinkler") != "on")
    answer(first, lambda question: None, unknown=True)
    overview = client.post(panel + "decisions/", {"table": "wet", "follow": first.pk}).json()["overview"]
    disputed = [item["question"] for item in overview["disagreements"]]
    assert client.post(panel + "round/", {"questions": disputed}).json()["overview"]["sent_back"] == 3
    assert client.delete(panel + "round/").json()["overview"]["sent_back"] == 0
    assert client.put(panel + "stop/", {}).status_code == 400
    assert client.put(panel + "stop/", {"tolerance": 0.25}).json()["overview"]["missing"] == []
    assert client.delete(panel + "stop/").json()["overview"]["missing"]
    assert client.put(panel + "fillers/", {"questions": overview["unknown"]}).json()["overview"]["missing"] == []

    url = f"/api/v1{path}assignments/{second.pk}/"
    assert client.patch(url, {"weight": 2}, headers={"If-Match": '"1"'}).json()["revision"] == 2
    assert client.patch(url, {"weight": 3}, headers={"If-Match": '"1"'}).status_code == 409
    assert [client.post(url + "link/").status_code, client.get(url).json()["has_link"]] == [201, True]
    assert [client.delete(url + "link/").status_code, client.get(url).json()["has_link"]] == [204, False]
    assert "mail to be configured" in client.post(url + "reminders/").json()["error"]["message"]


def test_wording_is_previewed_and_reaches_the_expert(api, engineer, path, holder):
    url = f"/api/v1{path}wording/"
    api(engineer).post(url, {"node": "wet", "phrases": {"yes": "that are wet", "no": "that stay dry"}})
    worded = api(engineer).post(url, {"node": "rain", "phrases": {"hail": "that had hail"}}).json()
    assert "Of 100 cases that had hail and where sprinkler is on, how many…" in worded["examples"]
    assert [node["node"] for node in api(engineer).get(url).json()["results"]] == ["rain", "wet", "season", "sprinkler"]
    parts = [question["parts"] for question in holder.get("/api/v1/assignment/questions/").json()["results"]]
    assert ["are wet", "stay dry"] in parts
