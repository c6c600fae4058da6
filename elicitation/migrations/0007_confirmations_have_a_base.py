"""Apart from the migration that fills the column, since PostgreSQL cannot alter a table that has pending triggers."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("elicitation", "0006_stored_panels")]

    operations = [
        migrations.AlterField(
            "confirmation",
            "base",
            models.ForeignKey(
                help_text="Whose figures the expert saw.",
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="networks.version",
            ),
        ),
    ]
