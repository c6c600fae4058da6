from math import isnan
from struct import iter_unpack
from typing import Any

from django.db import migrations, models


def name_entered_constraints(apps: Any, schema_editor: Any) -> None:
    """Write each entered constraint as JSON, with the latest name that each of its keys has had."""
    outcomes = apps.get_model("networks", "Outcome").objects.filter(node__version__number__isnull=False)
    for entered in apps.get_model("integration", "EnteredConstraint").objects.select_related("constraint"):
        row = entered.constraint
        names: dict[Any, str] = {}
        axes = row.given + row.variables
        stored = outcomes.filter(node__version__network=row.network_id, node__key__in=axes)
        for outcome in stored.select_related("node").order_by("node__version__number"):
            names |= {outcome.node.key: outcome.node.name, (outcome.node.key, outcome.key): outcome.name}
        entered.last_json = {
            "name": row.name,
            "variables": [names[node] for node in row.variables],
            "given": [names[node] for node in row.given],
            "groups": {
                names[node]: [[names[node, key] for key in group] for group in groups]
                for node, groups in zip(axes, row.groups, strict=True)
            },
            "table": [None if isnan(entry) else entry for (entry,) in iter_unpack("<d", row.entries)],
            "source": row.source,
        }
        entered.save()


class Migration(migrations.Migration):
    dependencies = [("integration", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="enteredconstraint",
            name="last_json",
            field=models.JSONField(default=dict, help_text="The constraint by names, as it last fitted the network."),
        ),
        migrations.RunPython(name_entered_constraints, migrations.RunPython.noop),
    ]
