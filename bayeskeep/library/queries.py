"""Asking a network for probabilities, and an influence diagram for decisions."""

from collections.abc import Sequence

from bayeskeep.library.values import AnyNetwork, as_network
from networks.core import inference
from networks.core.inference import Evidence, Solution
from networks.core.network import Network
from networks.core.saved_cases import Case, Verdict, run


def query(
    network: AnyNetwork, evidence: Evidence | None = None, order: Sequence[str] | None = None
) -> dict[str, dict[str, float]]:
    """Each chance node's probabilities. `order` is that of the decisions, where the graph leaves it open."""
    return inference.query(as_network(network), evidence, order)


def solve(network: AnyNetwork, order: Sequence[str] | None = None) -> Solution:
    """An influence diagram's best policy and its expected utility."""
    return inference.solve(as_network(network), order)


def accept_fillers(network: AnyNetwork) -> Network:
    """The network with the fillers in its rows that are not assessed accepted. They stay marked."""
    return inference.accept_fillers(as_network(network))


def run_case(
    network: AnyNetwork,
    evidence: Evidence,
    target: str,
    outcomes: Sequence[str],
    range: tuple[float, float] | None = None,
    order: Sequence[str] | None = None,
) -> Verdict:
    """Whether the outcomes' total probability lies in `range` or, without one, no other outcome is more likely."""
    findings = {name: (held,) if isinstance(held, str) else tuple(held) for name, held in evidence.items()}
    return run(Case("", findings, target, tuple(outcomes), range, tuple(order or ())), as_network(network))
