"""An export is loaded and saved by the real pyAgrum or pgmpy, and comes back as an upload and as a returned file."""

import numpy as np
import pyagrum
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from pgmpy import readwrite

from networks.core.inference import marginals
from networks.models import Network
from networks.services.load_version import load
from tests.support.networks import garden
from tests.support.operations import op, set_row
from tests.support.review import proposed

ROW = {"rain": "light", "sprinkler": "off"}


def with_pyagrum(path, row=None, rename=None):
    model = pyagrum.loadBN(str(path))
    if row:
        model.cpt("wet")[ROW] = row
    if rename:
        model.changeVariableName("wet", rename)
    pyagrum.saveBN(model, str(path))


def with_pgmpy(path, row=None):
    name = {".bif": "BIF", ".bifxml": "XMLBIF", ".net": "NET", ".xdsl": "XDSL"}[path.suffix]
    model = getattr(readwrite, f"{name}Reader")(str(path)).get_model()
    if row:
        table = model.get_cpds("wet")
        table.values[(slice(None), *(table.state_names[v].index(ROW[v]) for v in table.variables[1:]))] = row
    getattr(readwrite, f"{name}Writer")(model).write(str(path))


PYAGRUM = ["bif", "bifxml", "net"]
TOOLS = [*((with_pyagrum, ending) for ending in PYAGRUM), *((with_pgmpy, ending) for ending in [*PYAGRUM, "xdsl"])]


@pytest.fixture
def download(api, engineer, root, tmp_path):
    def download(ending):
        response = api(engineer).get(root + "download/", {"format": ending.replace("bifxml", "xmlbif")})
        (path := tmp_path / f"garden.{ending}").write_bytes(response.getvalue())
        return path

    return download


@pytest.fixture
def send(api, engineer, root):
    def send(path, to=root + "returned-file/"):
        file = SimpleUploadedFile(path.name, path.read_bytes())
        return api(engineer).post(to, {"file": file, "version": 1}, format="multipart").json()

    return send


@pytest.mark.parametrize(("tool", "ending"), TOOLS)
def test_untouched_it_is_the_same_network_and_no_change(download, send, tool, ending):
    tool(path := download(ending))
    uploaded = Network.objects.get(pk=send(path, "/api/v1/networks/")["id"])
    found = marginals(load(uploaded.latest))
    assert all(np.allclose(found[name], wanted, atol=1e-6) for name, wanted in marginals(garden()).items())
    assert uploaded.name == "garden"
    assert send(path) == {"change": None}


@pytest.mark.parametrize(("tool", "ending"), TOOLS)
def test_one_edited_row_joins_a_colleagues_other_row(network, land, download, send, tool, ending):
    tool(path := download(ending), [0.625, 0.375])
    land(set_row("wet", [0.5, 0.5], rain="heavy", sprinkler="on"))
    change = send(path)["change"]
    assert change["operations"] == [set_row("wet", [0.625, 0.375], **ROW) | {"origin": "imported"}]
    merged = load(proposed(network.changes.get(number=change["number"])).proposal)["wet"]
    assert merged.table[..., 0].tolist() == [[0.9, 0], [0.95, 0.625], [0.5, 0.97]]


@pytest.mark.parametrize("ending", PYAGRUM)
@pytest.mark.parametrize("row", [None, [0.625, 0.375]])
def test_a_rename_is_a_rename(download, send, ending, row):
    with_pyagrum(path := download(ending), row, rename="damp")
    edits = [set_row("damp", row, **ROW) | {"origin": "imported"}] if row else []
    assert send(path)["change"]["operations"] == [op("rename_node", node="wet", to="damp"), *edits]
