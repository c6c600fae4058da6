"""An optional field of a node needs only its declarations. `ordered` stands for all of them."""

from dataclasses import replace

import pytest

from elicitation.core.versions.operations_between import operations_between
from elicitation.core.versions.rebase import rebase
from elicitation.core.versions.returned_file import operations_in
from networks.core.formats import FORMATS, read_bytes, write_bytes
from networks.core.formats.bayeskeep_json.node import NodeInFile
from networks.core.node import DETAILS
from networks.services.load_version import load
from networks.services.store_version import store
from tests.support.networks import garden
from tests.support.operations import changed, content, op, set_row


def ordered(network):
    return network.with_nodes([replace(network["rain"], ordered=True)])


def test_each_detail_has_a_key_in_json():
    assert DETAILS.keys() <= NodeInFile.model_fields.keys()


def test_a_detail_is_stored_and_changes_the_digest_only_while_it_is_set(network, owner):
    first = network.latest
    second = store(network, ordered(load(first)), first, owner, "Order")
    assert load(second)["rain"].details == {"ordered": True}
    assert second.digest != first.digest == store(network, load(first), first, owner, "Nothing").digest


def test_a_detail_is_set_and_reverted():
    for before, after in [(garden(), ordered(garden())), (ordered(garden()), garden())]:
        assert content(changed(before, *operations_between(before, after))) == content(after)


def test_a_rebase_keeps_the_details_of_both_sides():
    mine = operations_between(garden(), changed(garden(), op("add_outcomes", node="rain", outcomes=["hail"])))
    found = rebase(mine, garden(), ordered(garden()))
    assert changed(ordered(garden()), *found.operations)["rain"].ordered


def test_removing_a_node_overlaps_with_a_newer_detail():
    found = rebase([op("remove_node", node="rain")], garden(), ordered(garden()))
    assert found.overlaps == ['This request and a newer version both change the ordering of "rain".']


@pytest.mark.parametrize("format", FORMATS)
def test_a_returned_file_keeps_the_details_that_its_format_lacks(format):
    version = ordered(garden())
    opened = read_bytes(write_bytes(version, format)).network
    edited = changed(opened, set_row("rain", [0.5, 0.25, 0.25], season=opened["season"].outcomes[0]))
    result = changed(version, *operations_in(read_bytes(write_bytes(edited, format)), version))
    assert (result["rain"].ordered, result["rain"].rows[0].tolist()) == (True, [0.5, 0.25, 0.25])


def test_a_detail_that_was_edited_in_a_returned_file_is_taken():
    operations = operations_in(read_bytes(write_bytes(garden(), "json")), ordered(garden()))
    assert not changed(ordered(garden()), *operations)["rain"].ordered
