"""Prepares the analysis of decisions for the templates, in labels and in the coordinates of charts.

Nothing here needs a request, so a report can include the same templates.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import isclose
from typing import Any

from analysis.core.decisions.information import InformationGain
from analysis.core.decisions.support import DecisionSupport, RiskProfile
from analysis.core.decisions.switches import Switch
from networks.core.inference import Rule
from networks.core.labels import given_in_labels
from networks.core.network import Network

Shown = dict[str, Any]


def shown_rule(rule: Rule, decision: str, diagram: Network) -> Shown:
    """A row of `decisions/policy.html`."""
    return {
        "given": [diagram[name].label_of(outcome) for name, outcome in rule.given.items()],
        "choice": diagram[decision].label_of(rule.choice),
        "probability": rule.probability,
        "margin": rule.margin,
        "utilities": [(utility, outcome == rule.choice) for outcome, utility in rule.utilities.items()],
    }


def shown_support(found: DecisionSupport, decisions: Sequence[str], diagram: Network) -> Shown:
    """What `decisions/information.html`, `switches.html` and `profiles.html` take, as `support`."""
    # Each chart has the best policy's profile, which names no decision.
    groups = [[p for p in found.profiles if p.decision in (None, name)] for name in decisions] or [found.profiles]
    return {
        "information": [_gains(diagram, d, [i for i in found.information if i.decision == d]) for d in decisions],
        "greatest_gain": max((item.gain or 0 for item in found.information), default=0),
        "has_switches": found.switches is not None,
        "untried": found.switches.untried if found.switches else 0,
        **{
            kind: _each_row_first([_switch(switch, diagram) for switch in getattr(found.switches, kind, [])])
            for kind in ("probabilities", "utilities", "weights")
        },
        "charts": [_chart(group, diagram) for group in groups if group],
        "notes": found.notes,
    }


def add_earlier_gains(support: Shown, found: DecisionSupport, earlier: Network) -> None:
    """Lists for each decision, as `moved`, the nodes whose gain was another in an earlier version, with both gains."""
    before = {(earlier[item.decision].key, earlier[item.node].key): item.gain for item in found.information}
    for shown in support["information"]:
        pairs = ((node, before.get((shown["decision"].key, node.key)), gain) for node, gain in shown["all"])
        shown["moved"] = [(node, was, gain) for node, was, gain in pairs if was is not None and not isclose(was, gain)]


def _each_row_first(switches: list[Shown]) -> list[Shown]:
    """An expert is asked for a whole row. So each row's nearest switch point comes before any row's second."""
    firsts: dict[tuple[str, ...], Shown] = {}
    for shown in switches:
        firsts.setdefault((shown["switch"].node, shown["switch"].weight_of, *shown["switch"].given.values()), shown)
    return [*firsts.values(), *(shown for shown in switches if shown not in firsts.values())]


def _gains(diagram: Network, decision: str, found: list[InformationGain]) -> Shown:
    return {
        "decision": diagram[decision],
        "all": [(diagram[item.node], item.gain) for item in found if item.gain is not None],
        "gains": [(diagram[item.node], item.gain) for item in found if item.gain],
        "worthless": [diagram[item.node].label for item in found if item.gain == 0 and not item.is_known],
        "known": [diagram[item.node].label for item in found if item.is_known],
        "refused": [(diagram[item.node], item.refusal) for item in found if item.gain is None],
    }


def _switch(switch: Switch, diagram: Network) -> Shown:
    node, decision = diagram[switch.node], diagram[switch.decision]
    entry = node.label if switch.outcome is None else given_in_labels(diagram, {node.name: switch.outcome})
    return {
        "switch": switch,
        "entry": f"The weight of {diagram[switch.weight_of].label} in {entry}" if switch.weight_of else entry,
        "given": given_in_labels(diagram, switch.given),
        "decision": decision.label,
        "situation": given_in_labels(diagram, switch.situation),
        "choice": decision.label_of(switch.choice),
        "becomes": decision.label_of(switch.becomes),
    }


def _chart(profiles: list[RiskProfile], diagram: Network) -> Shown:
    """Cumulative distributions on one scale, each as an SVG path in a square of side 100."""
    low = min(profile.distribution.values[0] for profile in profiles)
    high = max(profile.distribution.values[-1] for profile in profiles)
    curves = []
    for profile in profiles:
        found = profile.distribution
        places = [2 + 96 * (value - low) / (high - low) if high > low else 50 for value in found.values]
        steps = (f"H{x:.2f}V{100 - 100 * p:.2f}" for x, p in zip(places, accumulate(found.probabilities), strict=True))
        forced = {profile.decision: profile.choice} if profile.decision and profile.choice else {}
        curves.append(
            {
                "label": given_in_labels(diagram, forced),
                "path": f"M0 100{''.join(steps)}H100",
                "distribution": found,
                "quantiles": [found.quantile(share) for share in (0, 0.05, 0.5, 0.95)] + found.values[-1:],
            }
        )
    return {
        "decision": diagram[name] if (name := profiles[-1].decision) else None,
        "ticks": [low, (low + high) / 2, high] if high > low else [low],
        "curves": curves,
        "is_exact": all(profile.distribution.is_exact for profile in profiles),
    }
