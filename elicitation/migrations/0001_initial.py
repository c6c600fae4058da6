import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import groundwork.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("networks", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ChangeRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("title", models.CharField(max_length=200)),
                (
                    "reason",
                    models.TextField(
                        blank=True, help_text="Why the network must change. Experts and reviewers read this."
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("in_review", "In review"),
                            ("changes_requested", "Changes requested"),
                            ("merged", "Merged"),
                            ("rejected", "Rejected"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="draft",
                        max_length=20,
                    ),
                ),
                ("operations", models.JSONField(default=list)),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=1, help_text="Counts edits of the wording, operations and base."
                    ),
                ),
                (
                    "inputs",
                    models.PositiveIntegerField(
                        default=1, help_text="Counts changes to whatever the proposal is made from."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("updated_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "base",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="networks.version"
                    ),
                ),
                (
                    "closed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "network",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="networks.network"
                    ),
                ),
                (
                    "proposal",
                    models.OneToOneField(
                        help_text="Emptied whenever an input changes.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="change",
                        to="networks.version",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "act",
                    models.CharField(
                        choices=[
                            ("proposed", "sent this for review"),
                            ("commented", "commented"),
                            ("approved", "approved"),
                            ("requested_changes", "requested changes"),
                            ("waived", "waived the saved case"),
                            ("rejected", "rejected this"),
                            ("merged", "merged this"),
                        ],
                        max_length=20,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "digest",
                    models.CharField(
                        blank=True, help_text="Of the proposed network that the actor saw.", max_length=64
                    ),
                ),
                (
                    "acknowledged",
                    models.BooleanField(default=False, help_text="Whether they accepted that the fit moves answers."),
                ),
                (
                    "rows",
                    groundwork.columns.JSONText(
                        default=list, help_text="The rows that were sent back to the experts, in words."
                    ),
                ),
                (
                    "case",
                    models.BigIntegerField(help_text="The waived case's id. The event outlives the case.", null=True),
                ),
                ("case_revision", models.PositiveIntegerField(null=True)),
                ("case_name", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "change",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="elicitation.changerequest",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("findings", groundwork.columns.JSONText(null=True)),
                ("report", groundwork.columns.JSONText(help_text="The fit's report, if there was a fit.", null=True)),
                (
                    "cases",
                    groundwork.columns.JSONText(
                        default=list,
                        help_text="The saved cases' results. They follow the cases until the request closes.",
                    ),
                ),
                (
                    "change",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="elicitation.changerequest"
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "version",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="networks.version"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="changerequest",
            constraint=models.UniqueConstraint(fields=("network", "number"), name="one_request_for_a_number"),
        ),
    ]
