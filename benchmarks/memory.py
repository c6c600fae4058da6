"""The peak resident memory of a process that imports a library, reads a BIF file and answers one query.

Each side runs on one thread, under a cap. Where the peer meets the cap, its figure is what it had reached by then.
The peak is read from /proc, so this needs Linux.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.evidence import sampled_evidence
from benchmarks.harness import Measurement, Row, bif_path, published

LARGEST = ("barley", "mildew", "diabetes", "link", "munin1")
CAP = 4 * 2**30

FRAME = f"""
import atexit, json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, ({CAP}, {CAP}))
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
path, evidence = sys.argv[1], json.loads(sys.argv[2])
"""
OURS = """
import bayeskeep as bk
print(json.dumps({name: list(p.values()) for name, p in bk.query(bk.read(path), evidence).items()}))
"""
THEIRS = """
import pyagrum
network = pyagrum.loadBN(path)
engine = pyagrum.LazyPropagation(network)
engine.setNumberOfThreads(1)
engine.setEvidence(evidence)
engine.makeInference()
print(json.dumps({name: engine.posterior(name).tolist() for name in network.names()}))
"""


def rows(networks: Sequence[str]) -> Iterator[Row]:
    """Always on the largest networks, whichever the other benchmarks use."""
    yield Row("Peak memory", "pyAgrum", [peaks(name) for name in LARGEST], worst_target=1, unit="MiB")


def peaks(name: str) -> Measurement:
    arguments = [str(bif_path(name)), json.dumps(next(sampled_evidence(published(name), seed=3)))]
    ours, our_answer = _run(OURS, arguments)
    theirs, their_answer = _run(THEIRS, arguments)
    if our_answer is None:
        raise MemoryError(f"The query on {name} met the cap.")
    for node, numbers in (their_answer or {}).items():
        np.testing.assert_allclose(our_answer[node], numbers, rtol=0, atol=1e-4)  # the peer reads single precision
    return Measurement(name if their_answer else f"{name}, peer at the cap", ours, theirs)


def _run(program: str, arguments: list[str]) -> tuple[float, dict[str, list[float]] | None]:
    """The peak in MiB, and the answer unless the cap was met."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run(
        [sys.executable, "-c", FRAME + program, *arguments], env=environment, capture_output=True, text=True
    )
    if run.returncode and "bad_alloc" not in run.stderr and "MemoryError" not in run.stderr:
        raise RuntimeError(run.stderr)
    *answer, peak = run.stdout.splitlines()
    return int(peak) / 1024, json.loads(answer[0]) if answer else None
