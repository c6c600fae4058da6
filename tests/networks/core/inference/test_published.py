import numpy as np
import pytest

from benchmarks.evidence import sampled_evidence
from networks.core.formats import read_bytes
from networks.core.inference import joint, query
from tests.support.networks import shared

PUBLISHED = """alarm andes asia barley cancer child diabetes earthquake hailfinder hepar2 insurance link mildew
munin munin1 pathfinder pigs sachs survey water win95pts"""


@pytest.mark.parametrize("name", PUBLISHED.split())
def test_the_whole_network_answers_as_each_nodes_own_ancestors_do(name):
    network = read_bytes(shared(f"networks/{name}.bif.gz").read_bytes(), f"{name}.bif.gz").network
    evidence = next(sampled_evidence(network, seed=0))
    found = query(network, evidence)
    assert list(found) == list(network.nodes)
    for asked in network.order[:: len(found) // 4]:
        np.testing.assert_allclose(list(found[asked].values()), joint(network, [asked], evidence), atol=1e-12)
