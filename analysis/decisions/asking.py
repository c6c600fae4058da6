"""The button beside a switch point, which has an expert asked about its row."""

import json

from django.urls import reverse

from analysis.asked_rows import requests_asking
from analysis.core.decisions.switches import Switch
from analysis.decisions.display import Shown
from groundwork.wording import row_name
from networks.core.origins import Origin
from networks.pages.visits import Visit
from networks.services.load_version import load

Row = tuple[str, dict[str, str]]


def add_buttons(visit: Visit, switches: list[Shown]) -> None:
    """Gives each shown switch point a `link` to a request, as words and an address, or a `request` to open, or none."""
    latest, new = visit.network.latest, []
    for shown in switches:
        shown["link"], shown["request"] = _link_in_proposal(visit, shown["switch"]), None
        if not shown["link"] and (row := _row_in_latest(visit, shown["switch"])):
            new.append((shown, row))
    for (shown, (name, given)), number in zip(new, requests_asking(latest, [row for _, row in new]), strict=True):
        if number:
            shown["link"] = f"Asked in #{number}", reverse("changes:detail", args=[visit.network.pk, number])
        else:
            operations = json.dumps([{"op": "reassess", "node": name, "given": given}])
            shown["request"] = {
                "title": f"Reassess {row_name(load(latest)[name].label, given)}",
                "operations": operations,
                "reason": f"Different figures here could change the best choice for {shown['decision']}.",
            }


def _row_in_source(visit: Visit, switch: Switch) -> tuple[dict[str, str], int]:
    """The entry's row as it was assessed, without any parents that a fit has added."""
    source = visit.value.source
    given = {name: switch.given[name] for name in source[switch.node].parents}
    return given, source.row_of(switch.node, given)


def _link_in_proposal(visit: Visit, switch: Switch) -> tuple[str, str] | None:
    """For a proposal, a link that asks about the entry in the request that proposes it."""
    if not (change := getattr(visit.version, "change", None)) or not change.is_open:
        return None
    node, place = visit.value.source[switch.node], [change.network_id, change.number]
    given, row = _row_in_source(visit, switch)
    # A stamp that is a bare origin has no version yet, so it was this request that set it.
    if (
        node.origins.reshape(-1, node.width)[row, node.index(switch.outcome) if switch.outcome else 0]
        == Origin.ASSESSED
    ):
        return "Ask another expert", reverse("panels:panel", args=place)
    if change.author_id != visit.user.pk:
        return None
    query = {"op": "reassess", "node": node.name, **{f"given.{name}": outcome for name, outcome in given.items()}}
    return "Ask in this request", reverse("changes:add", args=place, query=query)


def _row_in_latest(visit: Visit, switch: Switch) -> Row | None:
    """The entry's node and row in the names of the latest version, if that has the very same table."""
    shown, latest = visit.value.source, load(visit.network.latest).source
    node = shown[switch.node]
    if not (twin := latest.by_key.get(node.key)) or not twin.has_table_of(node):
        return None
    if [shown[name].key for name in node.parents] != [latest[name].key for name in twin.parents]:
        return None
    return twin.name, latest.given(twin.name, _row_in_source(visit, switch)[1])
