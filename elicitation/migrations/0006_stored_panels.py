"""Brings stored confirmations, decisions and assignments into line with the fields that the last migration added."""

from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def date_confirmations_and_decisions(apps: Any, _: Any) -> None:
    """They are taken to be about the version that their request is based on, so they hold as they did."""
    assignments = apps.get_model("elicitation", "Assignment").objects.filter(pk=OuterRef("assignment"))
    apps.get_model("elicitation", "Confirmation").objects.update(base=Subquery(assignments.values("change__base")))
    for panel in apps.get_model("elicitation", "Panel").objects.select_related("change"):
        for decision in panel.decisions.values():
            decision.update(base=str(panel.change.base_id), awaits=[])
        panel.overview = None  # It is derived, and is made again with its new keys.
        panel.save()


def settle_taken_tables(apps: Any, _: Any) -> None:
    """What an expert said about a table that was later taken from them went into stored proposals.

    A merged request gives the table back, so that history still names the expert. An open one is proposed again.
    """
    answers, changes = (apps.get_model("elicitation", name).objects for name in ("Answer", "ChangeRequest"))
    for assignment in apps.get_model("elicitation", "Assignment").objects.filter(set_aside=False):
        spoken = set(assignment.confirmations.values_list("table", flat=True))
        spoken.update(
            answers.filter(question__edition__assignment=assignment).values_list("question__table", flat=True)
        )
        if assignment.tables and not spoken <= set(assignment.tables):
            change = changes.filter(pk=assignment.change_id)
            change.filter(status="in_review").update(status="draft", proposal=None, inputs=F("inputs") + 1)
            if change.filter(status="merged").exists():
                assignment.tables = sorted(spoken.union(assignment.tables))
                assignment.save()


class Migration(migrations.Migration):
    dependencies = [("elicitation", "0005_expert_statuses")]

    operations = [
        migrations.RunPython(date_confirmations_and_decisions, migrations.RunPython.noop),
        migrations.RunPython(settle_taken_tables, migrations.RunPython.noop),
    ]
