"""A file may use the names of an earlier version, or a coarser grading than the network's."""

from analysis.records.services.observations import observed_on
from elicitation.changes.services.open_change import open_change
from networks.services.creation import create_network
from networks.services.load_version import load
from tests.support.experts import answer_all
from tests.support.networks import garden
from tests.support.operations import op
from tests.support.records import attached, uploaded
from tests.support.review import in_review, merged, proposed, reread


def allowed(found, name):
    masks, codes = observed_on(found, found.version).allowed(load(found.version)[name])
    return masks[codes].astype(int).tolist()


def test_names_from_before_a_split_and_a_rename_keep_their_meaning(owner):
    network = create_network(owner, garden(), "Imported")
    split = open_change(owner, network, "", [op("split_outcome", node="rain", outcome="heavy", into=["pour", "storm"])])
    answer_all(owner, split)
    merged(proposed(reread(split)))
    renames = op("rename_outcome", node="rain", outcome="light", to="fine"), op("rename_node", node="rain", to="fall")
    merged(in_review(owner, network, *renames))
    found = attached(owner, network, [["rain", "wet"], ["Heavy", "yes"], ["light", "no"], ["storm", "yes"]])
    assert allowed(found, "fall") == [[0, 0, 1, 1], [0, 1, 0, 0], [0, 0, 0, 1]]


def test_the_preview_gives_a_text_several_outcomes(client, owner):
    network = create_network(owner, garden(), "Imported")
    upload = uploaded(owner, network, [["rain", "wet"], ["some", "yes"], ["none", "no"]])
    client.force_login(owner)
    assert 'name="several-0-0"' in client.get(upload.get_absolute_url()).text
    client.post(
        upload.get_absolute_url(), {"node-0": "rain", "several-0-0": ["1", "2"], "attach": "", "design": "sample"}
    )
    assert allowed(network.record_sets.get(), "rain") == [[0, 1, 1], [1, 0, 0]]
