import django.db.models.deletion
import django.utils.timezone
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
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("numbers", groundwork.columns.JSONText(help_text="Empty for “I don't know”.", null=True)),
                (
                    "typed",
                    groundwork.columns.JSONText(
                        help_text="What was typed for each part, if the numbers were read from text.", null=True
                    ),
                ),
                (
                    "out_of",
                    models.PositiveIntegerField(default=1, help_text="What a bare number among those was divided by."),
                ),
                (
                    "confidence",
                    models.CharField(
                        blank=True,
                        choices=[("guess", "A guess"), ("fair", "Fairly sure"), ("sure", "Sure")],
                        max_length=10,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "given_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now,
                        help_text="When it was given, which may be before it arrived.",
                    ),
                ),
            ],
        ),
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
            name="Panel",
            fields=[
                (
                    "change",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="elicitation.changerequest",
                    ),
                ),
                (
                    "decisions",
                    models.JSONField(
                        default=dict, help_text="For a table's key, the offers that hold, with their choices."
                    ),
                ),
                (
                    "tolerance",
                    models.FloatField(help_text="The bound at which the asking was stopped early.", null=True),
                ),
                ("fillers", models.JSONField(default=list, help_text="The questions for which a filler is accepted.")),
                ("overview", groundwork.columns.JSONText(help_text="Derived: see `overview`.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "tables",
                    models.JSONField(
                        default=list, help_text="The keys of the tables to ask about, or nothing for all."
                    ),
                ),
                (
                    "only",
                    models.JSONField(
                        default=list, help_text="The questions to ask, if it fills gaps that the others left."
                    ),
                ),
                ("weight", models.FloatField(default=1)),
                (
                    "set_aside",
                    models.BooleanField(
                        default=False, help_text="Its confirmations and answers are kept but not used."
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(
                        default=1, help_text="Counts edits of the tables, weight and setting aside."
                    ),
                ),
                ("submitted_at", models.DateTimeField(null=True)),
                ("mailed_at", models.DateTimeField(null=True)),
                (
                    "reminders",
                    models.PositiveSmallIntegerField(default=0, help_text="Counts those that were mailed unasked."),
                ),
                ("saves", models.PositiveIntegerField(default=0, help_text="Counts changes to its answers.")),
                (
                    "ranked",
                    models.PositiveIntegerField(
                        default=0, help_text="The count of saves when its questions were ranked."
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        help_text="Who answers without a link.",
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
                        related_name="assignments",
                        to="elicitation.changerequest",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Confirmation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("offer", models.CharField(max_length=32)),
                ("table", models.TextField(help_text="A node's key.")),
                ("holds", models.BooleanField()),
                ("choices", models.JSONField(default=list)),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="confirmations",
                        to="elicitation.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("operations", groundwork.columns.JSONText()),
                ("confirmations", groundwork.columns.JSONText()),
                ("count", models.PositiveIntegerField()),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="editions",
                        to="elicitation.assignment",
                    ),
                ),
                (
                    "base",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="networks.version"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="edition",
            field=models.ForeignKey(
                help_text="The questions that were last prepared.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="elicitation.edition",
            ),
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
                    groundwork.columns.JSONText(default=list, help_text="The rows that were sent back to the experts."),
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
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links", to="elicitation.assignment"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(help_text="The plan's id for it.", max_length=32)),
                ("asked", groundwork.columns.JSONText(help_text="The question as it was asked, by names and by keys.")),
                ("table", models.TextField(help_text="A node's key.")),
                ("place", models.PositiveIntegerField(help_text="Its position when the tables are read row by row.")),
                ("rank", models.IntegerField(help_text="The lowest is asked first.")),
                ("numbers", groundwork.columns.JSONText(help_text="That answer, in this question's shape.", null=True)),
                (
                    "is_open",
                    models.BooleanField(default=True, help_text="It has no answer, or its answer was sent back."),
                ),
                (
                    "answer",
                    models.ForeignKey(
                        help_text="The latest that applies, from any edition.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="elicitation.answer",
                    ),
                ),
                (
                    "edition",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="questions", to="elicitation.edition"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="question",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="elicitation.question"
            ),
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
        migrations.CreateModel(
            name="SendBack",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("comment", models.TextField(blank=True)),
                (
                    "others",
                    groundwork.columns.JSONText(
                        default=list, help_text="In a second round, the others' answers and reasons, without names."
                    ),
                ),
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sent_back", to="elicitation.answer"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("node", models.TextField(help_text="A node's key.")),
                ("title", models.CharField(blank=True, max_length=200)),
                ("question", models.CharField(blank=True, max_length=200)),
                (
                    "phrases",
                    models.JSONField(
                        default=dict, help_text="For an outcome's key, words such as “who have pneumonia”."
                    ),
                ),
                (
                    "network",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="networks.network"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="changerequest",
            constraint=models.UniqueConstraint(fields=("network", "number"), name="one_request_for_a_number"),
        ),
        migrations.AddConstraint(
            model_name="confirmation",
            constraint=models.UniqueConstraint(fields=("assignment", "offer"), name="one_reply_to_an_offer"),
        ),
        migrations.AddConstraint(
            model_name="edition",
            constraint=models.UniqueConstraint(fields=("assignment", "digest"), name="one_edition_for_a_digest"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("change", "user"), name="one_assignment_for_a_member"),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(
                condition=models.Q(("is_open", True)), fields=["edition", "rank"], name="open_questions_by_rank"
            ),
        ),
        migrations.AddIndex(
            model_name="question",
            index=models.Index(fields=["edition", "place"], name="questions_by_place"),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("edition", "key"), name="one_question_for_a_key"),
        ),
        migrations.AddConstraint(
            model_name="wording",
            constraint=models.UniqueConstraint(fields=("network", "node"), name="one_wording_for_a_node"),
        ),
    ]
