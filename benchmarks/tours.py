"""One network's life through each interface: it is uploaded, looked at, changed, reviewed, merged and looked back on.

`clock(step, work)` times one call and gives its result. `clock.views(step, work)` times a first view and later ones.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import bayeskeep as bk
from benchmarks.instance import Instance
from benchmarks.samples import Json, Sample, answer
from groundwork.cache import CACHE

LATER_VIEWS = 3


class Clock:
    """The milliseconds of each step, in order. The garbage collector runs, as it would for a user."""

    def __init__(self, server: Instance | None = None) -> None:
        self.server, self.times, self.jobs = server, defaultdict[str, list[float]](list), set[str]()

    def __call__(self, step: str, work: Callable[[], Any]) -> Any:
        waits, start = self.server and self.server.waits, perf_counter()
        result = work()
        self.times[step].append(1000 * (perf_counter() - start))
        if self.server and self.server.waits != waits and len(self.times[step]) == 1:
            self.jobs.add(step)
        return result

    def views(self, step: str, work: Callable[[], Any]) -> Any:
        return [self(step, work) for _ in range(1 + LATER_VIEWS)][-1]


def through_pages(clock: Clock, server: Instance, sample: Sample) -> None:
    page, constraints = server.page, sample.constraints()

    def upload() -> str:
        response = page("networks/upload/", files={"file": sample.file})
        return _path(page(response.url.split("/", 3)[3]).url if server.after(response) else response.url)

    def graph() -> None:
        for part in ("", "graph/structure/", "graph/beliefs/"):
            page(network + part)

    def whole(path: str) -> None:
        if server.after(page(path)):
            page(path)

    def export() -> bytes:
        response = page(network + "download/?format=bif")
        job = "job=" in response.url and server.finished(response.url.split("job=")[1])
        return (page(f"{network}download/?job={job['id']}") if job else response).content

    def questions() -> None:
        server.until(lambda: "Preparing your questions" not in page(own + "questions/").text)

    network = clock("Upload", upload)
    clock.views("Graph", graph)
    for _ in range(1 + LATER_VIEWS):
        findings = {f"evidence.{node}": outcome for node, outcome in next(sample.evidence).items()}
        assert "refusal" not in clock("Query", lambda f=findings: page(network + "graph/beliefs/", params=f)).json()
    numbers = count(1)
    clock.views("Table", lambda: page(network + "table/", params={"node": sample.largest, "page": next(numbers)}))
    clock.views("Needless arcs", lambda: whole(network + "needless-arcs/"))
    exported = clock("Export", export)
    axes = {"variables": constraints[0]["variables"]}
    clock.views("Constraint grid", lambda: page(network + "constraints/grid/", params=axes))
    stated = {"text": json.dumps(constraints)}
    clock("Check constraints", lambda: server.after(page(network + "constraints/json/", data=stated)))
    clock.views("Constraints", lambda: page(network + "constraints/"))

    form = f"{network}changes/new/?op=add_outcomes&node={sample.typical}"
    clock.views("Operation's form", lambda: page(form))
    names = (f"new{i}" for i in count())
    clock.views("Plan and cost", lambda: page(form, htmx=True, data={"outcomes": next(names)}))
    change = _path(clock("Open a request", lambda: page(form, data={"outcomes": "new"})).url)
    behind = _path(page(network + "changes/open/", data={"operations": json.dumps(sample.renaming)}).url)
    own = assign(server, change)
    clock.views("Expert's first page", lambda: page(own))
    server.rest(own + "confirmations/", "PUT", json={"confirmations": []})
    answer_some(clock, server, own, questions)
    answer_all(server, own)
    clock("Prepare the review", lambda: server.after(page(change + "propose/", "POST")))
    clock.views("Review", lambda: page(change + "review/"))
    decision = {"act": "merge", "digest": server.rest(change + "review/").json()["digest"]}
    clock("Merge", lambda: page(change + "review/", data=decision))
    clock("Graph after a merge", graph)

    clock("Rebase", lambda: page(behind + "rebase/", "POST"))
    clock.views("History", lambda: page(network + "history/"))
    clock.views("Compare", lambda: whole(network + "compare/?before=1&after=2"))
    clock.views("Trace", lambda: page(network + "history/entry/", params={"node": sample.typical, "row": 0}))
    clock("Revert", lambda: page(network + "versions/2/revert/", "POST"))
    returned = {"file": sample.edited(exported)}
    clock("Returned file", lambda: server.after(page(network + "returned-file/", htmx=True, files=returned)))
    assert server.rest(network + "changes/").json()["count"] == 4


def through_rest(clock: Clock, server: Instance, sample: Sample) -> None:
    rest, stated = server.rest, {"constraints": sample.constraints()}
    network = clock("Upload", lambda: upload(server, sample))
    clock.views("Nodes", lambda: rest(network + "nodes/"))
    for _ in range(1 + LATER_VIEWS):
        asked = {"evidence": next(sample.evidence)}
        clock("Query", lambda asked=asked: rest(network + "query/", json=asked))
    clock.views("Table", lambda: rest(network + "rows/", params={"node": sample.largest}))
    clock.views("Needless arcs", lambda: rest(network + "needless-arcs/"))
    exported = clock("Export", lambda: rest(network + "download/?format=bif")).content
    for step, path in (("Check constraints", "check"), ("Fit constraints", "fit")):
        clock(step, lambda path=path: server.finished(rest(f"{network}constraints/{path}/", json=stated).json()["id"]))

    edits = ([sample.growing[0] | {"outcomes": [f"new{i}"]}] for i in count())
    clock.views("Plan and cost", lambda: rest(network + "cost/", json={"operations": next(edits)}))
    change = clock("Open a request", lambda: open_change(server, network, sample.growing))
    behind, own = open_change(server, network, sample.renaming), assign(server, change)
    rest(own + "confirmations/", "PUT", json={"confirmations": []})
    answer_some(clock, server, own, lambda: open_questions(server, own, 1))
    answer_all(server, own)
    clock("Prepare the review", lambda: propose(server, change))
    decision = {"digest": clock.views("Review", lambda: rest(change + "review/")).json()["digest"]}
    clock("Merge", lambda: rest(change + "merge/", json=decision))
    clock("Query after a merge", lambda: rest(network + "query/", json={}))

    clock("Rebase", lambda: rest(behind + "rebase/", json={}))
    clock.views("History", lambda: rest(network + "versions/"))
    clock.views("Compare", lambda: rest(network + "compare/1/2/"))
    clock.views("Trace", lambda: rest(network + "versions/2/trace/", params={"node": sample.typical, "row": 0}))
    clock("Revert", lambda: rest(network + "versions/2/revert/", "POST"))
    returned = {"file": sample.edited(exported)}
    assert clock("Returned file", lambda: rest(network + "returned-file/", files=returned)).json()["change"]


def through_python(clock: Clock, sample: Sample) -> None:
    constraints, findings = sample.constraints(), [next(sample.evidence) for _ in range(1 + LATER_VIEWS)]
    CACHE.clear()
    with TemporaryDirectory() as folder:
        path = Path(folder) / sample.file[0]
        path.write_bytes(sample.file[1])
        network = clock("Read", lambda: bk.read(path))
        clock.views("Query", lambda: bk.query(network, findings.pop()))
        clock("Needless arcs", lambda: bk.needless_arcs(network))
        clock("Export", lambda: bk.write(network, path))
        path.write_bytes(sample.edited(path.read_bytes())[1])
        assert clock("Returned file", lambda: bk.edits_in(path, network))
    clock("Check constraints", lambda: bk.incident(network, constraints))
    clock("Fit constraints", lambda: bk.integrate(network, constraints))
    clock.views("Plan and cost", lambda: bk.plan(network, sample.growing).costs)
    plan, answers = bk.plan(network, sample.growing), {}
    for _ in range(min(1 + LATER_VIEWS, plan.count)):
        (question,) = clock("Next question", lambda: plan.ranked(answers, 1))
        answers[question.id] = answer(question.outcomes)
    answers = {question.id: answer(question.outcomes) for question in plan.questions}
    changed = clock("Apply the answers", lambda: plan.apply(answers))
    clock("Compare", lambda: bk.compare(network, changed))
    clock("Rebase", lambda: bk.rebase(sample.renaming, network, changed))
    clock("Revert", lambda: bk.plan(changed, bk.operations_between(changed, network)).apply({}))


def upload(server: Instance, sample: Sample) -> str:
    return f"networks/{server.rest('networks/', files={'file': sample.file}).json()['id']}/"


def open_change(server: Instance, network: str, operations: list[Json]) -> str:
    return f"{network}changes/{server.rest(network + 'changes/', json={'operations': operations}).json()['number']}/"


def assign(server: Instance, change: str) -> str:
    return f"{change}assignments/{server.rest(change + 'assignments/mine/', 'POST').json()['id']}/"


def propose(server: Instance, change: str) -> Json:
    return server.finished(server.rest(change + "propose/", "POST").json()["id"])


def open_questions(server: Instance, own: str, limit: int) -> list[Json]:
    asked = f"{own}questions/?open=true&limit={limit}"
    return server.until(lambda: (response := server.rest(asked)).status_code == 200 and response.json())["results"]


def answer_some(clock: Clock, server: Instance, own: str, show_next: Callable[[], Any]) -> None:
    """The form saves through REST. Each save starts a job that ranks again, which runs beside the next steps."""
    for _ in range(1 + LATER_VIEWS):
        clock("Next question", show_next)
        if questions := open_questions(server, own, 1):
            clock("Save an answer", lambda questions=questions: _save(server, own, questions))


def answer_all(server: Instance, own: str) -> None:
    while questions := open_questions(server, own, 1000):
        _save(server, own, questions)


def _save(server: Instance, own: str, questions: list[Json]) -> None:
    answers = [{"question": question["id"], "numbers": answer(question["outcomes"])} for question in questions]
    server.rest(own + "answers/", json={"answers": answers})


def _path(url: str) -> str:
    """Of the change request, or else the network, that the address is in."""
    return re.findall(r"networks/[-\w]+/(?:changes/\d+/)?", url)[0]
