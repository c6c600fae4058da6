"""The queries of a network: marginals, joints, the probability of evidence and expected utilities.

All of them observe the network's added nodes.

In an influence diagram the decisions follow the best policy, for which `order` is as in `solve`. Findings are what an
onlooker learns: they do not change the policy. A decision that is set as evidence is forced, whatever it knew, so it
says nothing about its parents, and the other decisions keep their policies.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from itertools import chain
from math import exp, inf

from groundwork.errors import Error
from groundwork.wording import quoted
from networks.core.inference.best_policy import best_policies, refuse_policy_fillers, total_utility, utility_values
from networks.core.inference.compiled import compiled
from networks.core.inference.diagrams import decisions_of, with_random_decisions
from networks.core.inference.evidence import Evidence, Impossible, Masks, impossible, masks_of
from networks.core.inference.factors import Scope, family
from networks.core.inference.fillers import fillers_reached, refuse_rows, unassessed
from networks.core.inference.posterior import all_marginals, joints, log_probability
from networks.core.network import Network
from networks.core.node import Array, Kind
from networks.core.validation import repeated

Order = Sequence[str] | None


def query(network: Network, evidence: Evidence | None = None, order: Order = None) -> dict[str, dict[str, float]]:
    """The distribution of each chance node but the added ones. It is refused if it depends on a filler."""
    plain, flat = _answered(network, evidence, order)
    (names, outcomes), shown = compiled(plain).labels, _shown(network)
    found: dict[str, dict[str, float]] = {name: {} for name in plain.nodes}
    for name, outcome, number in zip(names, outcomes, flat, strict=True):
        found[name][outcome] = number
    return found if len(found) == len(shown) else {name: found[name] for name in shown}


def distributions(network: Network, evidence: Evidence | None = None, order: Order = None) -> dict[str, list[float]]:
    """The same as `query`, with each distribution as a list in the order of the node's outcomes."""
    plain, flat = _answered(network, evidence, order)
    places = compiled(plain).slices
    return {name: flat[places[name]] for name in _shown(network)}


def marginals(
    network: Network, evidence: Evidence | None = None, nodes: Iterable[str] | None = None, order: Order = None
) -> dict[str, Array]:
    """The distribution of each of `nodes`, which may be decisions too. By default, of those that `query` shows."""
    if nodes is not None:
        names = list(nodes)
        return dict(zip(names, _joints(network, [(name,) for name in names], evidence, order), strict=True))
    findings, shown = masks_of(network, evidence), _shown(network)
    with chance_network(network, shown, findings, order) as plain:
        numbers, places = all_marginals(plain, findings), compiled(plain).slices
    return {name: numbers[places[name]] for name in shown}


def joint(network: Network, variables: Sequence[str], evidence: Evidence | None = None, order: Order = None) -> Array:
    """The joint distribution of the variables, with an axis for each, in their order."""
    if twice := repeated(variables):
        raise Error(f"The variables name {quoted(twice)} more than once.")
    return _joints(network, [tuple(variables)], evidence, order)[0]


def families(
    network: Network, nodes: Iterable[str], evidence: Evidence | None = None, order: Order = None
) -> dict[str, Array]:
    """The joint of each node and its parents, in the shape of its table."""
    found = [network[name] for name in nodes]
    scopes = [node.parents if node.kind is Kind.UTILITY else family(node) for node in found]
    return {
        node.name: array[..., None] if node.kind is Kind.UTILITY else array
        for node, array in zip(found, _joints(network, scopes, evidence, order), strict=True)
    }


def probability(network: Network, evidence: Evidence, order: Order = None) -> float:
    """The probability of the findings, given the decisions that are set."""
    findings = masks_of(network, evidence)
    settings = {name: mask for name, mask in findings.items() if network[name].kind is Kind.DECISION}
    with chance_network(network, (), findings, order) as plain:
        if (given := log_probability(plain, settings)) == -inf:
            raise impossible(plain, {}, lambda _: False)
        return min(1.0, exp(log_probability(plain, findings) - given))


def utilities(network: Network, evidence: Evidence | None = None, order: Order = None) -> dict[str, float]:
    """The expected value of each utility node. It is refused if it depends on a filler."""
    findings, names = masks_of(network, evidence), [node.name for node in network if node.kind is Kind.UTILITY]
    with chance_network(network, names, findings, order) as plain:
        _refuse_fillers(network, plain, names, findings)
        return utility_values(network, plain, findings)


def expected_utility(network: Network, evidence: Evidence | None = None, order: Order = None) -> float:
    """The total utility that is expected given the evidence."""
    return total_utility(network, utilities(network, evidence, order))


def _answered(network: Network, evidence: Evidence | None, order: Order) -> tuple[Network, list[float]]:
    """The network of chance nodes that answers a query, and its marginals end to end."""
    findings, shown = masks_of(network, evidence), _shown(network)
    with chance_network(network, shown, findings, order) as plain:
        flat = all_marginals(plain, findings).tolist()
        _refuse_fillers(network, plain, shown, findings)
    return plain, flat


def _shown(network: Network) -> Collection[str]:
    """The nodes that a query answers for: the chance nodes, less the added ones."""
    if not network.is_influence_diagram and not network.observed:
        return network.nodes
    return [node.name for node in network if node.kind is Kind.CHANCE and node.name not in network.observed]


def _joints(network: Network, scopes: list[Scope], evidence: Evidence | None, order: Order) -> list[Array]:
    findings, names = masks_of(network, evidence), list(chain.from_iterable(scopes))
    for name in names:
        if network[name].kind is Kind.UTILITY:
            raise Error(f'"{name}" is a utility, which has no distribution.')
    with chance_network(network, names, findings, order) as plain:
        return joints(plain, scopes, findings)


def chance_network(
    network: Network, names: Collection[str], findings: Masks, order: Order
) -> AbstractContextManager[Network]:
    """A network of chance nodes that answers for the named nodes. A diagram is solved only if they need that.

    A decision that is set is left random and without parents, so that observing it is the same as forcing it.
    """
    if _needs_policy(network, names, findings):
        return _under_best_policy(network, findings, order)
    return nullcontext(with_random_decisions(network))


@contextmanager
def _under_best_policy(network: Network, findings: Masks, order: Order) -> Iterator[Network]:
    random = with_random_decisions(network)
    try:
        yield best_policies(network, order)[0].with_nodes(random[d] for d in decisions_of(network) if d in findings)
    except Impossible as error:
        raise Impossible(f"{error} Decisions follow the best policy unless they are set.", error.nodes) from None


def _needs_policy(network: Network, names: Collection[str], findings: Masks) -> bool:
    """Whether a decision that is not set influences the named nodes or the findings, other than through one that is."""
    if not network.is_influence_diagram:
        return False
    decisions = decisions_of(network)
    cut = network.with_nodes(replace(network[name], parents=()) for name in decisions)
    return not cut.ancestors([*names, *findings]).isdisjoint(name for name in decisions if name not in findings)


def _refuse_fillers(network: Network, plain: Network, names: Collection[str], findings: Masks) -> None:
    if not unassessed(network):
        return
    if _needs_policy(network, names, findings):
        refuse_policy_fillers(network)
    among = network.ancestors([*names, *findings, *network.observed])
    refuse_rows(network, fillers_reached(plain, [node for node in unassessed(network) if node.name in among], findings))
