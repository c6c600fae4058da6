"""Records what each confirmation was about, why a link ended, and that an expert is asked again."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("elicitation", "0004_returned_files")]

    operations = [
        migrations.AddField(
            "answer",
            "stated_at",
            models.DateTimeField(help_text="The time that its sender gave, if that lay in the future.", null=True),
        ),
        migrations.AddField(
            "assignment",
            "is_asked_again",
            models.BooleanField(default=False, help_text="It was submitted once, and then got more to do."),
        ),
        migrations.AddField(
            "assignment",
            "out_of",
            models.PositiveIntegerField(
                help_text="What the expert means by a bare 0.2: 100, or 1 for a probability. Empty until they say.",
                null=True,
            ),
        ),
        migrations.AddField(
            "link",
            "ended",
            models.CharField(
                blank=True,
                choices=[("revoked", "was withdrawn by its sender"), ("replaced", "has been replaced by a newer one")],
                help_text="Why it stopped working early.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            "confirmation",
            "base",
            models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="networks.version"
            ),
        ),
    ]
