import pytest

import bayeskeep as bk
from elicitation.core.versions.operations_between import operations_between
from groundwork.errors import Error
from networks.core.formats.bayeskeep_json.network import network_json
from networks.services.load_version import load
from tests.support.networks import garden
from tests.support.operations import changed, content, done, op

REASON = op("set_reason", parent="rain", child="wet", reason="No cover")
NOTES = [
    op("set_colour", nodes=["wet"], colour="blue"),
    op("set_group", nodes=["wet", "slippery"], group="Lawn"),
    op("set_references", node="wet", references=["A log"]),
    REASON,
]
DETAILS = {"colour": "blue", "group": "Lawn", "references": ("A log",), "reasons": (("rain", "No cover"),)}


def test_they_change_no_number_and_follow_renames_into_files_and_storage(keep, tmp_path):
    noted = done(garden(), *NOTES, op("rename_node", node="rain", to="showers"))
    assert noted["wet"].has_table_of(garden()["wet"])
    bk.write(noted, tmp_path / "a.json")
    for copy in (noted, bk.read(tmp_path / "a.json"), load(keep(noted).latest)):
        assert copy["wet"].details == DETAILS
        assert copy["showers"].key == "rain"


def test_what_is_left_out_is_taken_away():
    cleared = [{key: item for key, item in note.items() if key not in (*DETAILS, "reason")} for note in NOTES]
    assert network_json(done(garden(), *NOTES, *cleared)) == network_json(garden())


def test_a_reason_needs_its_arc_and_does_not_return_with_a_new_one():
    without = changed(garden(), REASON, op("remove_arc", parent="rain", child="wet"))
    with pytest.raises(Error, match="no such arc"):
        done(without, REASON)
    assert not changed(without, op("add_arc", parent="rain", child="wet"))["wet"].reasons


def test_only_reasons_for_the_same_arc_overlap_in_a_rebase():
    other = op("set_reason", parent="sprinkler", child="wet", reason="It is aimed there")
    assert not bk.rebase([REASON], garden(), done(garden(), other)).overlaps
    assert bk.rebase([REASON], garden(), done(garden(), REASON | {"reason": "Another"})).overlaps


def test_they_are_reverted():
    noted = done(garden(), *NOTES)
    assert content(done(noted, *operations_between(noted, garden()))) == content(garden())
