from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("elicitation", "0011_budgets"),
    ]

    operations = [
        migrations.AlterField(
            model_name="notification",
            name="topic",
            field=models.CharField(
                choices=[
                    ("mail_review_requests", "Mail me when I am asked for a review"),
                    ("mail_decisions", "Mail me decisions and comments on requests that I take part in"),
                    ("mail_finished_experts", "Mail me when one of my experts has finished"),
                ],
                max_length=30,
            ),
        ),
    ]
