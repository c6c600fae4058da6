"""Gives an assignment a tolerance. Those that exist go on asking every row."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("elicitation", "0007_confirmations_have_a_base")]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="tolerance",
            field=models.FloatField(
                default=0, help_text="The estimated error at which a table is left, or 0 to ask all."
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="examples",
            field=models.JSONField(default=list, help_text="The questions whose estimates the expert has been shown."),
        ),
    ]
