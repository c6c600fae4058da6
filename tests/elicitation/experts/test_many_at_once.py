from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.programs import wait_for
from tests.support.servers import Api

EXPERTS = 50


@pytest.mark.service
@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_fifty_experts_answer_at_once_while_jobs_run(start_server, request, database):
    on_postgres = database == "postgres"
    server = start_server(**{"DATABASE_URL": request.getfixturevalue("postgres").new_database()} if on_postgres else {})
    api = server.user("owner").api
    changes = f"networks/{api.post('networks/example/').json()['id']}/changes/"
    operations = [{"op": "add_outcomes", "node": "fever", "outcomes": ["very high"]}]
    path = f"{changes}{api.post(changes, json={'operations': operations}).json()['number']}/"
    confirmations = [{"table": table, "about": "fever", "case": "ignored_outcome"} for table in ("fever", "off_work")]
    links = [api.post(path + "assignments/", json={"name": f"Simulated {n}"}).json()["link"] for n in range(EXPERTS)]

    def answer(n):
        expert = Api(server.url, "")
        expert.headers["Authorization"] = f"Link {links[n]['secret']}"
        expert.put("assignment/confirmations/", json={"confirmations": confirmations}).raise_for_status()
        for question in expert.get("assignment/questions/").json()["results"]:
            body = {"answers": [{"question": question["id"], "numbers": [n / 100]}]}
            expert.post("assignment/answers/", json=body).raise_for_status()
        expert.post("assignment/submit/").raise_for_status()

    with ThreadPoolExecutor(EXPERTS) as threads:
        list(threads.map(answer, range(EXPERTS)))

    wait_for(lambda: api.get(path).json()["status"] == "in_review", 120)
    items = api.get(path + "panel/").json()["overview"]["disagreements"]
    assert [(len(item["opinions"]), item["pooled"][0]) for item in items] == [(EXPERTS, pytest.approx(0.245))] * 4
    assert "Traceback" not in server.output
