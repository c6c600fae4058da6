"""What supports a decision: what is worth finding out, what is worth assessing, and what is at risk."""

from collections.abc import Sequence

from analysis.core.decisions import distribution, information, switches
from analysis.core.decisions.distribution import UtilityDistribution
from analysis.core.decisions.switches import Switches
from bayeskeep.library.display.containers import ByNode, Listing
from bayeskeep.library.values import AnyNetwork, as_network
from groundwork.errors import Error
from networks.core.example_diagram import example_diagram
from networks.core.inference import Evidence, solve

__all__ = ["example_diagram", "switch_points", "utility_distribution", "value_of_information"]


def value_of_information(diagram: AnyNetwork, decision: str, order: Sequence[str] | None = None) -> ByNode:
    """Compute how much the expected utility would rise if a chance node were known before a decision.

    Returns `{chance node: gain}`, the greatest first. A node that the decision knows already gains 0. Added nodes are
    left out, and so are those that this decision or a later one influences. `order` is as in `solve`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> gains = bk.value_of_information(bk.example_diagram(), "drill")
    >>> {node: round(gain, 1) for node, gain in gains.items()}
    {'oil': 32.5, 'result': 0.0}
    """
    return ByNode(information.value_of_information(as_network(diagram), decision, order), "gain")


def switch_points(diagram: AnyNetwork, limit: int = 20, order: Sequence[str] | None = None) -> Switches:
    """Find the entries that are nearest to a value at which a best choice changes. These are worth assessing well.

    Returns three lists, `probabilities`, `utilities` and the `weights` of sums, each with the nearest `limit` first. An
    item names an entry by `node`, `given` and `outcome`, or a weight by `node` and `weight_of`. It has its `value` and
    the value that it `switches_at`. Past that, the `choice` for `decision` in `situation` `becomes` another. The rest
    of a probability's row is scaled in proportion, and probabilities of 0 and 1 are not varied. With constraints, each
    change is made in the source and followed by a refit. `untried` counts the entries that were too many to try so.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> found = bk.switch_points(bk.example_diagram())
    >>> first = found.probabilities[0]
    >>> first.node, first.outcome, first.value, round(first.switches_at, 3)
    ('oil', 'dry', 0.5, 0.458)
    >>> first.decision, first.choice, first.becomes
    ('test', 'yes', 'no')
    """
    if isinstance(limit, bool) or not isinstance(limit, int) or limit < 1:
        raise Error(f"The limit must be a whole number of at least 1, and is {limit!r:.60}.")
    network = as_network(diagram)
    found = switches.switch_points(network, solve(network, order), limit)
    return Switches(Listing(found.probabilities), Listing(found.utilities), Listing(found.weights), found.untried)


def utility_distribution(
    diagram: AnyNetwork, evidence: Evidence | None = None, order: Sequence[str] | None = None
) -> UtilityDistribution:
    """Compute the distribution of the total utility under the best policy, which is its risk profile.

    `evidence` is as in `query`, so a decision that it sets is forced. The result has the `values`, from the lowest, and
    their `probabilities`, with the `mean`, the `standard_deviation` and `quantile(share)`. Where there are too many
    values, they are put on a grid, and `is_exact` is false.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> found = bk.utility_distribution(bk.example_diagram(), {"test": "no"})
    >>> found.values, [round(p, 2) for p in found.probabilities]
    ([-70.0, 50.0, 200.0], [0.5, 0.3, 0.2])
    """
    return distribution.utility_distribution(as_network(diagram), evidence, order)
