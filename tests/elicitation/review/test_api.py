import pytest

from elicitation.changes.services.open_change import open_change
from tests.support.operations import MERGE, OVERRULED, SLICKER, set_row
from tests.support.review import blockers, in_review, merged, proposed

DECISIONS = ["propose", "approve", "request-changes", "waive", "reject", "merge", "timeline"]


def at(change, rest):
    return f"/api/v1/networks/{change.network_id}/changes/{change.number}/{rest}"


def test_a_program_proposes_reviews_and_merges(api, network, engineer, owner, guard, run_jobs):
    change = open_change(engineer, network, "Slicker", [SLICKER, *OVERRULED])
    author, reviewer = api(engineer), api(owner)
    assert author.get(at(change, "review/")).json()["findings"] is None
    started = author.post(at(change, "propose/"))
    assert (started.status_code, author.get(at(change, "review/")).json()["job"]["status"]) == (202, "queued")
    run_jobs()

    review = reviewer.get(at(change, "review/")).json()
    seen = {"digest": review["digest"]}
    assert author.get(started["Location"]).json()["result"] == seen
    assert [blocker["code"] for blocker in review["blockers"]] == ["failing_case", "approval", "acknowledgement"]
    assert review["findings"]["moved_answers"][0]["fitted"] == pytest.approx(0.5)
    assert review["report"]["met"]
    refused = author.post(at(change, "merge/"), seen)
    assert (refused.status_code, refused.json()["error"]["detail"]["blockers"]) == (400, review["blockers"])

    waiver = seen | {"case": review["cases"][0]["id"], "reason": "Relaid"}
    assert reviewer.post(at(change, "waive/"), waiver).status_code == 201
    assert reviewer.post(at(change, "approve/"), seen | {"acknowledged": True}).status_code == 201
    assert author.post(at(change, "merge/"), seen).json() == seen | {"version": 2}
    assert author.post(at(change, "merge/"), seen).status_code == 409
    acts = [event["act"] for event in author.get(at(change, "timeline/")).json()["results"]]
    assert acts == ["proposed", "waived", "approved", "merged"]


def test_a_program_comments_requests_changes_and_rejects(api, change, owner):
    client = api(owner)
    assert client.post(at(change, "timeline/"), {"comment": "Why?"}).json()["actor"] == "owner"
    client.post(at(change, "request-changes/"), {"digest": change.proposal.digest, "comment": "Less"})
    assert client.get(at(change, "review/")).json()["status"] == "changes_requested"
    client.post(at(change, "reject/"), {})
    assert client.get(at(change, "review/")).json()["status"] == "rejected"


def test_the_schema_names_what_blocks_a_proposal_that_is_sent_again(api, change, owner):
    api(owner).post(at(change, "request-changes/"), {"digest": change.proposal.digest, "comment": "Less"})
    (blocker,) = blockers(proposed(change))
    paths = api(owner).get("/api/schema/").json()["paths"]
    assert f"`{blocker}`" in next(str(calls) for path, calls in paths.items() if path.endswith("/request-changes/"))


def test_what_is_missing_is_listed(api, network, engineer):
    change = open_change(engineer, network, "Again", [{"op": "reassess", "node": "season"}])
    missing = api(engineer).get(at(change, "review/")).json()["missing"]
    assert api(engineer).post(at(change, "propose/")).json()["error"]["detail"] == {"missing": missing}
    assert missing == ["There is no answer yet to 1 of 1 question."]
    assert api(engineer).get(at(change, "review/tables/")).status_code == 409


def test_tables_and_rows_come_in_pages_for_a_request_and_for_two_versions(api, network, engineer, owner, viewer):
    change = merged(in_review(engineer, network, MERGE), owner)
    for place in (at(change, "review/"), f"/api/v1/networks/{network.pk}/compare/1/2/"):
        tables = api(viewer).get(place + "tables/").json()["results"]
        assert [(t["node"], t["changed_rows"], t["removed_rows"]) for t in tables] == [("rain", 2, 0), ("wet", 2, 4)]
        rows = api(viewer).get(place + "rows/", {"node": "wet", "limit": 2, "offset": 1}).json()
        assert (rows["count"], [row["state"] for row in rows["results"]]) == (8, ["new", "removed"])
        assert rows["results"][1]["entries"][0] == {
            "before": [0.95, 0.95],
            "after": None,
            "origin": None,
            "changed": True,
        }
        assert api(viewer).get(place + "rows/", {"node": "season"}).status_code == 404


def test_a_request_on_an_old_base_gets_409(api, alone, owner):
    first, second = in_review(owner, alone, SLICKER), in_review(owner, alone, set_row("season", [0.5, 0.5]))
    merged(first)
    refused = api(owner).post(at(second, "merge/"), {"digest": second.proposal.digest})
    assert (refused.status_code, refused.json()["error"]["detail"]["blockers"][0]["code"]) == (409, "behind")


def test_roles_are_checked_before_the_body(api, change, viewer, outsider):
    for verb in DECISIONS:
        statuses = [api(user).post(at(change, f"{verb}/"), {"nonsense": 1}).status_code for user in (outsider, viewer)]
        assert statuses == [404, 403], verb
    for rest in ("review/", "review/tables/", "review/rows/", "timeline/"):
        assert api(outsider).get(at(change, rest)).status_code == 404


@pytest.mark.parametrize("rows", [3, [3], [{"node": "nowhere"}], [{"node": "wet", "given": {"rain": "none"}}]])
def test_bad_rows_are_refused(api, change, owner, rows):
    body = {"digest": change.proposal.digest, "comment": "Less", "rows": rows}
    assert api(owner).post(at(change, "request-changes/"), body).status_code == 400
