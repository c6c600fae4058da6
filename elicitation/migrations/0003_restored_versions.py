import re

from django.db import migrations, models
from django.db.migrations.state import StateApps


def find_restored_versions(apps: StateApps, schema_editor: object) -> None:
    """A revert or a restore names its version in its title and in its reason. Its author may have edited either."""
    changes = apps.get_model("elicitation", "ChangeRequest").objects
    for pk, title, reason in list(changes.values_list("pk", "title", "reason")):
        text = f"{title}\n{reason}"
        if found := re.search(r"^(?:Revert|Undoes) version ([1-9]\d{0,8})[:.]", text, re.MULTILINE):
            changes.filter(pk=pk).update(restores=int(found[1]) - 1)
        elif found := re.search(r"^(?:Restore|Undoes every change since) version (\d{1,9})\b", text, re.MULTILINE):
            changes.filter(pk=pk).update(restores=int(found[1]))


class Migration(migrations.Migration):
    dependencies = [("elicitation", "0002_overruling_events")]

    operations = [
        migrations.AddField(
            model_name="changerequest",
            name="restores",
            field=models.PositiveIntegerField(
                help_text="For a revert or a restore, the number of the version whose content it brings back.",
                null=True,
            ),
        ),
        migrations.RunPython(find_restored_versions, migrations.RunPython.noop),
    ]
