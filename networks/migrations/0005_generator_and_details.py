from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("networks", "0004_order_of_a_case")]

    operations = [
        migrations.RenameField("cpt", "noisy_max", "generator"),
        migrations.AddField(
            "node", "details", models.JSONField(null=True, help_text="The optional fields that have a value.")
        ),
    ]
