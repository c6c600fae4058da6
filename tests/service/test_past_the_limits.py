"""Past a limit the refusal names it, on a server that has too little memory and time to do what was asked."""

import gzip
import json
import os
import resource
from itertools import combinations
from pathlib import Path

import pytest

from groundwork import limits
from groundwork.limits import MIB
from networks.core.example import CONSTRAINTS
from tests.service.sample_jobs import SampleJob
from tests.support.servers import Server

pytestmark = pytest.mark.slow

MEMORY, SECONDS = 1024 * MIB, 5
JOBS, RATE = 2, 60


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("capped"), BAYESKEEP_JOBS_PER_USER=JOBS, BAYESKEEP_REQUESTS_PER_MINUTE=RATE)
    try:
        resource.prlimit(server.start().processes["serve"].popen.pid, resource.RLIMIT_DATA, (MEMORY, MEMORY))
        yield server
    finally:
        server.stop()


@pytest.fixture
def owner(capped):
    """A new account. The server is ended if it computes for more than `SECONDS` from now on."""
    pid = capped.processes["serve"].popen.pid
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    used = sum(map(int, ticks)) // os.sysconf("SC_CLK_TCK")
    resource.prlimit(pid, resource.RLIMIT_CPU, (used + SECONDS, resource.getrlimit(resource.RLIMIT_CPU)[1]))
    return capped.user("owner")


def refusal(response, status=413):
    assert response.status_code == status, response.text[:300]
    return response.json()["error"]["message"]


def node(name, outcomes=2, parents=(), **keys):
    return {"name": str(name), "outcomes": list(map(str, range(outcomes))), "parents": list(map(str, parents)), **keys}


def document(nodes):
    return {"format": "bayeskeep/1", "nodes": list(nodes)}


def filed(*nodes):
    """Nodes without tables, so that a small file asks for much."""
    return json.dumps(document(nodes)).encode()


def variables(number):
    return b"network many {}\n" + b"".join(b"variable v%d { type discrete [2] { a, b }; }\n" % i for i in range(number))


FILES = {
    "upload": (lambda: bytes(limits.UPLOAD_BYTES + 2 * MIB), f"{limits.UPLOAD_BYTES // MIB} MiB"),
    "unpacked size": (lambda: gzip.compress(bytes(16 * MIB)) * 500, f"{limits.UNPACKED_BYTES // MIB} MiB"),
    "nesting in JSON": (lambda: b'{"nodes": ' + b"[" * 1_000_000, f"{limits.NESTING} levels"),
    "nesting in XML": (lambda: b"<smile>" + b"<nodes>" * 1_000_000, f"{limits.NESTING} deep"),
    "nesting in DNE": (lambda: b"bnet deep {" + b"node a {" * 1_000_000, f"{limits.NESTING} levels"),
    "nodes in BIF": (lambda: variables(10 * limits.NODES), f"{limits.NODES:,}"),
    "nodes in JSON": (lambda: filed(*map(node, range(2 * limits.NODES))), f"{limits.NODES:,}"),
    "outcomes": (lambda: filed(node("wide", limits.OUTCOMES + 1)), f"{limits.OUTCOMES:,}"),
    "parents": (lambda: filed(*(node(i, 1) for i in range(99)), node("child", 2, range(99))), f"is {limits.PARENTS}"),
    "table size": (lambda: filed(*map(node, range(35)), node("child", 2, range(35))), f"{limits.TABLE_ENTRIES:,}"),
    "entries in all": (
        lambda: filed(*map(node, range(21)), *(node(f"child {i}", 2, range(21)) for i in range(500))),
        f"{limits.NETWORK_ENTRIES:,}",
    ),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file(owner, limit):
    content, figure = FILES[limit]
    assert figure in refusal(owner.api.post("networks/", files={"file": ("network", content())}))
    assert owner.api.get("networks/").json()["count"] == 0


def test_nesting_in_a_body(owner):
    response = owner.api.post("networks/", data=b"[" * 1_000_000, headers={"Content-Type": "application/json"})
    assert f"{limits.NESTING} levels" in refusal(response)


def test_operations_and_the_tables_that_they_would_make(owner):
    made = owner.api.post("networks/", json=document(node(i, table=[0.5, 0.5]) for i in range(35))).json()
    arcs = [{"op": "add_arc", "parent": str(i), "child": "0"} for i in range(1, 35)]
    for operations, figure in ((arcs, limits.TABLE_ENTRIES), (arcs * 1_000, limits.OPERATIONS)):
        response = owner.api.post(f"networks/{made['id']}/changes/", json={"operations": operations})
        assert f"limit is {figure:,}" in refusal(response)


def test_inference_memory(owner):
    """Findings on a child of every pair of ten nodes tie them all together."""
    causes = [node(i, 20, table=[0.05] * 20) for i in range(10)]
    signs = [node(pair, 2, pair, table=[0.2, 0.8, 0.6, 0.4] * 200) for pair in combinations(range(10), 2)]
    made = owner.api.post("networks/", json=document(causes + signs)).json()
    response = owner.api.post(f"networks/{made['id']}/query/", json={"evidence": {sign["name"]: "0" for sign in signs}})
    assert f"{limits.INFERENCE_BYTES // MIB:,} MiB" in refusal(response)


def test_jobs_for_each_user(capped, owner, tmp_path):
    check = f"networks/{owner.api.post('networks/example/').json()['id']}/constraints/check/"
    jobs = [SampleJob(capped, owner, wait_for=str(tmp_path / "never")) for _ in range(JOBS)]
    assert f"{JOBS} unfinished jobs" in refusal(owner.api.post(check, json={"constraints": CONSTRAINTS}))
    for job in jobs:
        owner.api.post(f"jobs/{job.id}/cancel/")
    assert owner.api.post(check, json={"constraints": CONSTRAINTS}).status_code == 202


def test_request_rate(capped, owner):
    replies = ((number, owner.api.get("account/")) for number in range(10 * RATE))
    allowed, refused = next((number, reply) for number, reply in replies if not reply.ok)
    assert allowed >= RATE
    assert f"{RATE} requests a minute" in refusal(refused, 429)
    assert int(refused.headers["Retry-After"]) >= 1
    assert capped.user("viewer").api.get("account/").ok
