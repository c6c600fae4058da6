"""Runs saved cases, a network's regression tests: given some evidence, what a target node's probability should be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from groundwork.errors import Error
from groundwork.wording import listed
from networks.core.inference import Evidence, marginals, refuse_fillers
from networks.core.inference.diagrams import decision_order
from networks.core.inference.evidence import allowed, masks_of
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.number_text import percent_text
from networks.core.scales import amount, number_in

TOLERANCE = 1e-9
"""An exact operation moves a probability by rounding alone, which must not push it over the end of a range."""


@dataclass(frozen=True)
class Case:
    name: str
    evidence: Mapping[str, tuple[str | float, ...]]
    """Each node is in one of the listed outcomes, or has one of the listed numbers."""
    target: str
    outcomes: tuple[str, ...]
    """The target's outcomes whose probabilities are added up."""
    range: tuple[float, float] | None = None
    """Where that sum should lie. Without a range, no other outcome should be more likely."""
    order: tuple[str, ...] = ()
    """The order of an influence diagram's decisions, where its arcs leave that open."""


@dataclass(frozen=True)
class Verdict:
    """Whether a saved case passes, with the probability that was found."""

    probability: float | None
    """The total for the case's outcomes, unless the case could not be run."""
    reason: str = ""
    """Why the case fails."""

    @property
    def passed(self) -> bool:
        return not self.reason


def check_case(case: Case, network: Network) -> None:
    """Refuses a case that makes no sense for this network. It does not run the case."""
    masks_of(network, case.evidence)
    target = network[case.target]
    if target.kind is not Kind.CHANCE or target.name in network.observed:
        raise Error(f'The target "{target.name}" has no probabilities of its own. Choose an ordinary chance node.')
    if target.name in case.evidence:
        raise Error(f'"{target.name}" is both the target and a finding. Leave it out of the findings.')
    allowed(target, case.outcomes)
    for outcome in case.outcomes:
        target.index(outcome)  # A number can be a finding, but no target.
    if case.order:
        decision_order(network, case.order)
    if case.range and not 0 <= case.range[0] <= case.range[1] <= 1:
        low, high = map(percent_text, case.range)
        raise Error(f"The range is {low} to {high}. It must lie within 0% to 100%, with its lower end first.")


def distribution(network: Network, target: str, evidence: Evidence, order: Sequence[str] = ()) -> Array:
    """The target's distribution. It is refused if it could depend on a filler, even through what is decided."""
    needed = network.ancestors([target, *evidence, *network.observed])
    if any(network[name].kind is Kind.DECISION and name not in evidence for name in needed):
        needed.update(node.name for node in network if node.kind is not Kind.CHANCE)
    refuse_fillers(network, needed)
    return marginals(network, evidence, [target], order or None)[target]


def run(case: Case, network: Network) -> Verdict:
    """Whether the case passes. One that cannot be run fails, as when its evidence has become impossible."""
    try:
        check_case(case, network)
        found = distribution(network, case.target, case.evidence, case.order)
    except Error as error:
        return Verdict(None, str(error))
    target = network[case.target]
    chosen = allowed(target, case.outcomes)
    p = min(float(found[chosen].sum()), 1.0)
    subject = _statement(target, case.outcomes)
    if case.range is None:
        rival = int(np.where(chosen, -1, found).argmax())
        if chosen[rival] or found[rival] <= p + TOLERANCE:
            return Verdict(p)
        likelier = f"{target.outcome_labels[rival]} is more likely, at {percent_text(found[rival])}"
        return Verdict(p, f"{subject} comes to {percent_text(p)}, and {likelier}.")
    low, high = case.range
    if p < low * (1 - TOLERANCE):
        return Verdict(p, f"{subject} comes to {percent_text(p)}, and should be at least {percent_text(low)}.")
    if p > high * (1 + TOLERANCE):
        return Verdict(p, f"{subject} comes to {percent_text(p)}, and should be at most {percent_text(high)}.")
    return Verdict(p)


def findings_in_words(evidence: Mapping[str, tuple[str | float, ...]], network: Network) -> list[str]:
    return [_statement(network[name], outcomes) for name, outcomes in evidence.items()]


def described(case: Case, network: Network) -> tuple[list[str], str]:
    """The findings and the expectation, in words."""
    findings = findings_in_words(case.evidence, network)
    if case.order:
        findings.append(f"the order {', then '.join(network[name].label for name in case.order)}")
    expected = f"between {listed(map(percent_text, case.range))}" if case.range else "at least as likely as any other"
    return findings, f"{_statement(network[case.target], case.outcomes)} should be {expected}"


def _statement(node: Node, found: tuple[str | float, ...]) -> str:
    words = (node.label_of(str(o)) if (n := number_in(node, o)) is None else amount(n, node.unit) for o in found)
    return f"{node.label} = {listed(words, 'or')}"
