from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("elicitation", "0012_comments_by_mail"),
    ]

    operations = [
        migrations.AlterField(
            model_name="event",
            name="act",
            field=models.CharField(
                choices=[
                    ("proposed", "sent this for review"),
                    ("commented", "commented"),
                    ("approved", "approved"),
                    ("requested_changes", "requested changes"),
                    ("waived", "waived the saved case"),
                    ("overruled", "rebased this, and overruled a newer version"),
                    ("rejected", "rejected this"),
                    ("merged", "merged this"),
                    ("asked", "asked for a review by"),
                    ("excused", "no longer asks for a review by"),
                    ("revised", "gave or revised an answer, so this is a draft again"),
                    ("rebased", "rebased this"),
                ],
                max_length=20,
            ),
        ),
    ]
