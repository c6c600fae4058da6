from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("networks", "0005_generator_and_details")]

    operations = [
        migrations.AddField(
            "constraint", "n", models.JSONField(null=True, help_text="For a study, the number of cases in each row.")
        ),
        migrations.AddField(
            "constraint",
            "prior_n",
            models.FloatField(null=True, help_text="How many cases the source counts as, if the study says."),
        ),
    ]
