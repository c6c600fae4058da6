"""Lets an assignment ask for the lowest and highest plausible values, and stores those with the answers."""

from django.db import migrations, models

import groundwork.columns


class Migration(migrations.Migration):
    dependencies = [
        ("elicitation", "0008_tolerances"),
    ]

    operations = [
        migrations.AddField(
            model_name="answer",
            name="ranges",
            field=groundwork.columns.JSONText(
                help_text="For each part, its lowest and highest plausible values, or null.", null=True
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="asks_ranges",
            field=models.BooleanField(
                default=False, help_text="The lowest and highest plausible values are asked too."
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="ranges",
            field=groundwork.columns.JSONText(help_text="That answer's ranges, for this question's parts.", null=True),
        ),
    ]
