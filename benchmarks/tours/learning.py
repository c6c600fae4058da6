"""Simulated records are attached, the network is validated against them, and all its tables learn from them."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bayeskeep as bk
from benchmarks.clock import Clock
from benchmarks.instance import Instance
from benchmarks.samples import Sample
from benchmarks.steps import open_change, propose, upload_with_target


def through_pages(clock: Clock, server: Instance, sample: Sample) -> None:
    network, whole, file = upload_with_target(server, sample), server.whole, {"file": sample.records}
    preview = server.path_of(clock("Upload records", lambda: whole(network + "records/uploads/", files=file)))
    records = server.path_of(
        clock("Attach and validate", lambda: whole(preview, data={"attach": "", "design": "sample"}))
    )
    clock.views("Scores", lambda: whole(records))
    review = server.path_of(clock("Learn", lambda: whole(records + "learn/", data={"experience": 10})))
    clock.views("Review of learning", lambda: server.page(review))


def through_rest(clock: Clock, server: Instance, sample: Sample) -> None:
    network, rest, file = upload_with_target(server, sample), server.rest, {"file": sample.records}

    def attach() -> str:
        records = rest(network + "records/", json={"upload": upload, "chosen_by": None}).json()["id"]
        rest(f"{network}records/{records}/validation/")
        return str(records)

    upload = clock("Upload records", lambda: rest(network + "records/uploads/", files=file)).json()["id"]
    records = clock("Attach and validate", attach)
    clock.views("Scores", lambda: rest(f"{network}records/{records}/validation/"))
    change = open_change(server, network, [{"op": "learn", "records": records}])
    clock("Learn", lambda: propose(server, change))
    clock.views("Review of learning", lambda: rest(change + "review/"))


def through_python(clock: Clock, sample: Sample) -> None:
    with TemporaryDirectory() as folder:
        (path := Path(folder) / sample.records[0]).write_bytes(sample.records[1])
        clock("Attach and validate", lambda: bk.validate(sample.network, path, sample.target.name))
        clock("Learn", lambda: bk.learn(sample.network, path))
