from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("networks", "0003_stated_numbers_and_file_parts"),
    ]

    operations = [
        migrations.AddField(
            model_name="savedcase",
            name="order",
            field=models.JSONField(
                default=list, help_text="The keys of the decisions, where the arcs leave their order open."
            ),
        ),
    ]
