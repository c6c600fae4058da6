from typing import Any

from django.db import migrations, models


def clear_last_messages(apps: Any, schema_editor: Any) -> None:
    """A finished job's message names its result, so the last report of progress must not pass for that."""
    apps.get_model("jobs", "Job").objects.filter(status="succeeded").update(message="")


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.AddField("job", "restarts", models.PositiveSmallIntegerField(default=0)),
        migrations.RunPython(clear_last_messages, migrations.RunPython.noop),
    ]
