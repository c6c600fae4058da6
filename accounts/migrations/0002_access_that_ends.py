"""Usernames ignore case in every alphabet, and sessions and links can be ended along with what they rested on."""

import unicodedata
from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def fold_usernames(apps: Any, schema_editor: Any) -> None:
    """Of accounts whose names differ only in case, the oldest gets the folded name. Each keeps its exact one."""
    users, taken = apps.get_model("accounts", "User").objects, set()
    for pk, username in list(users.order_by("pk").values_list("pk", "username")):
        folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).casefold())
        if folded not in taken:
            taken.add(folded)
            users.filter(pk=pk).update(folded_username=folded)
    # PostgreSQL builds no index on a table whose deferred checks are pending.
    schema_editor.connection.check_constraints(["accounts_user"])


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("user", "one_user_for_each_name"),
        migrations.AddField("user", "folded_username", models.TextField(blank=True, null=True, unique=True)),
        migrations.AddField("user", "session_epoch", models.PositiveIntegerField(default=0)),
        migrations.AddField(
            "invitation", "barred", models.ManyToManyField(related_name="barred_from", to=settings.AUTH_USER_MODEL)
        ),
        migrations.AddField("passwordreset", "by_mail", models.BooleanField(default=False)),
        migrations.AddField(
            "passwordreset",
            "administrator",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="resets_made",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunPython(fold_usernames, migrations.RunPython.noop),
    ]
