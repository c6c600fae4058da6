import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import groundwork.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("kind", models.CharField(max_length=50)),
                ("title", models.CharField(max_length=200)),
                ("arguments", groundwork.columns.JSONText(default=dict)),
                ("network", models.UUIDField(db_index=True, null=True)),
                ("key", models.CharField(blank=True, max_length=200)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("attempt", models.PositiveSmallIntegerField(default=0)),
                ("due", models.DateTimeField(default=django.utils.timezone.now)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(null=True)),
                ("message", models.TextField(blank=True)),
                ("fraction", models.FloatField(null=True)),
                ("detail", groundwork.columns.JSONText(default=dict)),
                ("result", groundwork.columns.JSONText(null=True)),
                ("link", models.CharField(blank=True, max_length=500)),
                ("error", groundwork.columns.JSONText(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-created"],
                "indexes": [
                    models.Index(fields=["status", "due"], name="jobs_job_status_345830_idx"),
                    models.Index(fields=["kind", "key"], name="jobs_job_kind_bc6eaa_idx"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("attempt", 0), ("status", "queued"), models.Q(("key", ""), _negated=True)),
                        fields=("kind", "key"),
                        name="one_waiting_job_for_each_key",
                    )
                ],
            },
        ),
    ]
