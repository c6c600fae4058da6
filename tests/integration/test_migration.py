import json
from importlib import import_module

from django.apps import apps

from integration.models import EnteredConstraint
from tests.integration.page_forms import shown
from tests.support.operations import op


def test_a_constraint_entered_before_the_upgrade_gets_the_last_names_of_its_keys(site, url, meanwhile):
    slip = {"name": "Slip", "variables": ["slippery"], "given": ["season"], "table": [0.123, 0.877, None, None]}
    site.post(url("json"), {"text": json.dumps(slip)})
    meanwhile(op("rename_outcome", node="slippery", outcome="yes", to="very"), op("rename_node", node="season", to="s"))
    meanwhile(op("remove_node", node="slippery"))
    EnteredConstraint.objects.update(last_json={})
    import_module("integration.migrations.0002_last_json").name_entered_constraints(apps, None)
    assert "s slippery very no dry 0.123 0.877 wet – –" in shown(site.get(url("constraints")))
