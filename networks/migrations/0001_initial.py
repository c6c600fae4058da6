import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Cpt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("entries", models.BinaryField(help_text="Little-endian float64, row-major.")),
                (
                    "origins",
                    models.BinaryField(
                        help_text="Little-endian uint32 stamps. Version 0 stands for this row's version."
                    ),
                ),
                ("noisy_max", models.JSONField(null=True)),
                ("digest", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Network",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                (
                    "subject",
                    models.CharField(
                        default="cases",
                        help_text="What experts count, in the plural: “Of 100 patients who…”.",
                        max_length=60,
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=1, help_text="Counts edits of the name, description and subject."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="JobFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("data", models.BinaryField()),
                (
                    "job",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.job"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Constraint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("variables", models.JSONField(help_text="Node keys.")),
                ("given", models.JSONField(help_text="Node keys.")),
                ("groups", models.JSONField(help_text="For each axis, groups of outcome keys.")),
                ("entries", models.BinaryField(help_text="Little-endian float64, row-major, with NaN in free rows.")),
                ("source", models.TextField(blank=True)),
                ("digest", models.CharField(max_length=64)),
                (
                    "network",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="networks.network"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Node",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "fitted",
                    models.BooleanField(
                        help_text="An added node, or the fitted twin of the source node with this key."
                    ),
                ),
                ("key", models.TextField()),
                ("rank", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=200)),
                ("title", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("chance", "chance"), ("decision", "decision"), ("utility", "utility")], max_length=10
                    ),
                ),
                ("position", models.JSONField(null=True)),
                (
                    "parents",
                    models.JSONField(help_text="The parents' keys, so that renaming a node leaves its children alone."),
                ),
                ("weights", models.JSONField(null=True)),
                (
                    "observed",
                    models.CharField(blank=True, help_text="An added node's observed outcome.", max_length=200),
                ),
                ("digest", models.CharField(max_length=64)),
                (
                    "cpt",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="networks.cpt"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("rank", models.PositiveIntegerField()),
                ("key", models.TextField()),
                ("name", models.CharField(max_length=200)),
                ("title", models.TextField(blank=True)),
                (
                    "node",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="outcomes", to="networks.node"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                (
                    "number",
                    models.PositiveIntegerField(help_text="Empty while the version is only proposed.", null=True),
                ),
                ("method", models.CharField(max_length=40)),
                (
                    "digest",
                    models.CharField(help_text="A hash of the whole content, which approvals name.", max_length=64),
                ),
                ("node_count", models.PositiveIntegerField()),
                ("message", models.CharField(max_length=200)),
                (
                    "import_report",
                    models.JSONField(default=list, help_text="What reading the uploaded file changed or left out."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                ("constraints", models.ManyToManyField(related_name="versions", to="networks.constraint")),
                (
                    "network",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="networks.network"
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="networks.version"
                    ),
                ),
                ("replaces", models.ManyToManyField(related_name="replaced_in", to="networks.node")),
            ],
        ),
        migrations.AddField(
            model_name="node",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="own_nodes", to="networks.version"
            ),
        ),
        migrations.AddField(
            model_name="network",
            name="head",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="networks.version"
            ),
        ),
        migrations.AddField(
            model_name="cpt",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="networks.version"
            ),
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("viewer", "Viewer"), ("engineer", "Engineer"), ("owner", "Owner")], max_length=10
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "network",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="networks.network"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("network", "user"), name="one_role_in_a_network")],
            },
        ),
        migrations.CreateModel(
            name="SavedCase",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("evidence", models.JSONField(help_text="A pin for each finding.")),
                ("target", models.JSONField(help_text="A pin of the outcomes whose probability is tested.")),
                (
                    "low",
                    models.FloatField(
                        help_text="Empty, like `high`, where the outcomes should be the most likely.", null=True
                    ),
                ),
                ("high", models.FloatField(null=True)),
                ("revision", models.PositiveIntegerField(default=1, help_text="Counts edits by people.")),
                (
                    "network",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="cases", to="networks.network"
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
                "constraints": [models.UniqueConstraint(fields=("network", "name"), name="one_case_for_a_name")],
            },
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("network", "number"), name="history_is_one_line"),
        ),
        migrations.AddConstraint(
            model_name="node",
            constraint=models.UniqueConstraint(fields=("version", "fitted", "key"), name="one_node_for_a_key"),
        ),
    ]
