from io import BytesIO

import pytest
from django.apps import apps
from openpyxl import load_workbook

from networks.core.saved_cases import Case
from networks.models import Network, Role
from networks.services import members
from networks.services.saved_cases import save_case
from tests.networks.samples import fitted, url
from tests.support.review import in_review, merged


def test_a_stale_edit_is_refused_and_keeps_what_was_typed(client, api, network, engineer):
    edited = api(engineer).patch(url("api-network", network), {"subject": "lawns"}, headers={"If-Match": '"1"'})
    assert (edited.json()["subject"], edited["ETag"]) == ("lawns", '"2"')
    assert (
        api(engineer).patch(url("api-network", network), {"name": "x"}, headers={"If-Match": '"1"'}).status_code == 409
    )
    client.force_login(engineer)
    page = client.post(url("edit", network), {"name": "Park", "subject": "parks", "revision": 1})
    assert "Somebody else has saved" in page.text
    assert Network.objects.get().name == "garden"
    client.post(url("edit", network), page.context["form"].data)
    assert Network.objects.values_list("name", "subject").get() == ("Park", "parks")


def test_details_that_no_file_could_hold_are_refused(client, api, network, engineer):
    assert (
        "line breaks" in api(engineer).patch(url("api-network", network), {"name": "a\nb"}).json()["error"]["message"]
    )
    client.force_login(engineer)
    typed = {"name": "Park", "subject": "parks", "description": "\x01", "revision": 1}
    assert "control characters" in client.post(url("edit", network), typed).text
    assert "control characters" in client.post("/networks/new/", typed).text
    assert Network.objects.get().name == "garden"


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_the_trail_is_exported_with_text_as_text(client, api, network, engineer, format):
    save_case(engineer, network, Case("=1+1", {}, "rain", ("none",)))
    client.force_login(engineer)
    assert "Saved a case" in client.get(url("trail", network)).text
    for response in (
        client.get(url("trail", network), {"format": format}),
        api(engineer).get(url("api-trail-download", network), {"format": format}),
    ):
        data = response.getvalue()
        if format == "csv":
            assert '"engineer","saved a case","\'=1+1"' in data.decode()
        else:
            detail = load_workbook(BytesIO(data)).active["D2"]
            assert (detail.value, detail.data_type) == ("=1+1", "s")


def test_deleting_needs_the_name_and_leaves_nothing(client, keep, owner, engineer):
    network = keep(fitted())
    merged(in_review(engineer, network, {"op": "rename_node", "node": "wet", "to": "damp"}), owner)
    in_review(engineer, network, {"op": "remove_node", "node": "rain"})
    members.invite(owner, network, Role.VIEWER, "", None)
    client.force_login(owner)
    assert "confirm with its name" in client.post(url("delete", network), {"confirmation": "gardens"}).text
    assert "garden is deleted" in client.post(url("delete", network), {"confirmation": "garden"}, follow=True).text
    ours = [
        model
        for model in apps.get_models()
        if model._meta.app_label in ("networks", "elicitation", "integration", "jobs")
    ]
    assert [model for model in [*ours, apps.get_model("accounts.Invitation")] if model.objects.exists()] == []


def test_deleting_through_rest(api, network, owner):
    assert api(owner).delete(url("api-network", network)).status_code == 400
    assert api(owner).delete(url("api-network", network) + "?confirm=garden").status_code == 204
    assert not Network.objects.exists()
