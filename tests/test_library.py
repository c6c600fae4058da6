"""What the Python API promises beyond the manual's examples."""

import copy
import subprocess
import sys

import pytest

import bayeskeep as bk

SURVEY = {"name": "Survey", "variables": ["season", "vaccinated"], "table": [0.22, 0.18, 0.18, 0.42]}
FEVER = {"op": "reassess", "node": "fever", "given": {"illness": "flu"}}


def imported_by(code):
    script = f"import sys, bayeskeep as bk; {code}; print(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


def test_nothing_in_it_imports_django():
    assert not {"django", "celery"} & imported_by("[getattr(bk, name) for name in bk.__all__]")


def test_reading_bif_and_querying_import_nothing_heavy(tmp_path):
    bk.write(bk.example(), tmp_path / "clinic.bif")
    assert not {"pydantic", "scipy", "networkx"} & imported_by(f"bk.query(bk.read({str(tmp_path / 'clinic.bif')!r}))")


def test_a_plain_fit_imports_none_of_scipys_numerical_packages():
    assert not {"scipy.special", "scipy.optimize"} & imported_by(f"bk.integrate(bk.example(), [{SURVEY}])")


def test_json_will_do_for_a_network_and_no_argument_changes():
    arguments = bk.to_json(bk.example()), [SURVEY], [FEVER]
    network, constraints, operations = copy.deepcopy(arguments)
    assert bk.query(network) == bk.query(bk.example())
    assert bk.report(bk.integrate(network, constraints))["met"]
    assert len(bk.plan(network, operations).questions) == 1
    assert (network, constraints, operations) == arguments


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bk.read("no such file.bif"), "no such file.bif: No such file"),
        (lambda: bk.write(bk.example(), "no such folder/a.bif"), "No such file"),
        (lambda: bk.write(bk.example(), "a.docx"), "names no format"),
        (lambda: bk.query("alarm.bif"), "use read"),
        (lambda: bk.integrate(bk.example(), [SURVEY], "magic"), "no method"),
        (lambda: bk.pool(bk.plan(bk.example(), [FEVER]), {"first": {"q": [0.5]}}), "q"),
    ],
)
def test_a_refusal_is_an_error_that_names_the_cause(call, message):
    with pytest.raises(bk.Error, match=message):
        call()


def test_answers_are_pooled_and_carried():
    plan = bk.plan(bk.example(), [FEVER])
    (question,) = plan.questions
    pooled = bk.pool(plan, {"first": {question.id: [0.1, 0.3]}, "second": {question.id: [0.4, 0.0]}}, {"first": 2})
    assert pooled[question.id] == pytest.approx([0.2, 0.2])
    reordered = bk.plan(
        bk.example(), [{"op": "reorder_outcomes", "node": "fever", "outcomes": ["high", "none", "mild"]}, FEVER]
    )
    assert [*bk.carry_answers(plan, pooled, reordered).values()] == [pytest.approx([0.6, 0.2])]


def test_cases_arcs_methods_and_edited_files(tmp_path):
    network = bk.example()
    assert bk.run_case(network, {"fever": "high"}, "illness", ["flu"]).passed
    assert "at most 50%" in bk.run_case(network, {"fever": "high"}, "illness", ["flu"], (0, 0.5)).reason
    assert bk.needless_arcs(network)[0].parent == "vaccinated"
    assert [row["method"] for row in bk.compare_methods(network, [SURVEY]) if row["failure"]] == ["eipfp"]
    bk.write(network, path := tmp_path / "clinic.net")
    path.write_text(path.read_text().replace("0.35 0.65", "0.5 0.5"))
    assert [(edit["op"], edit["node"]) for edit in bk.edits_in(path, network)] == [("set_rows", "vaccinated")]


def test_an_added_nodes_name_keeps_accented_letters_without_their_accents():
    survey = {"name": "Enquête d'été", "variables": ["season", "vaccinated"], "table": [0.22, 0.18, 0.18, 0.42]}
    assert bk.integrate(bk.example(), [survey]).added_nodes == ["constraint_Enquete_d_ete"]
