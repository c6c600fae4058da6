"""What a program does through REST alone. `api` is an account's session, and `change` a request's path."""

from tests.support.programs import wait_for


def checked(response):
    assert response.ok, response.text
    return response.json()


def answer_through_rest(api, change, number=0.1):
    """A simulated expert confirms every special case and gives `number` throughout. Returns how often."""
    own = f"{change}assignments/{checked(api.post(change + 'assignments/mine/'))['id']}/"
    offers = checked(api.get(own + "confirmations/"))["offers"]
    said = [{key: offer[key] for key in ("table", "about", "case")} for offer in offers]
    checked(api.put(own + "confirmations/", json={"confirmations": said}))
    questions = wait_for(lambda: checked(api.get(own + "questions/?limit=1000")).get("results"))
    answers = [{"question": found["id"], "numbers": [number] * len(found["outcomes"])} for found in questions]
    checked(api.post(own + "answers/", json={"answers": answers}))
    checked(api.post(own + "submit/"))
    return sum(len(answer["numbers"]) for answer in answers)


def review_of(api, change):
    """The review, once the request has been proposed."""
    job = api.finished(checked(api.post(change + "propose/"))["id"])
    assert job["status"] == "succeeded", job["error"]
    return checked(api.get(change + "review/"))
