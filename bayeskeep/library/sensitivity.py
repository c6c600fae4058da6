"""Which entries and which observations matter to a target, and what would make a failing saved case pass."""

import warnings
from collections.abc import Mapping, Sequence

import analysis.core.table_tornado
import analysis.core.tornado
from analysis.core.information import information
from analysis.core.mending import Mend, mends
from analysis.core.ranges import indexed_ranges
from analysis.core.steepest_entries import EntrySensitivity, steepest_entries
from analysis.core.table_tornado import TableBar
from analysis.core.tornado import TornadoBar
from bayeskeep.library.display.containers import ByNode, Listing
from bayeskeep.library.values import AnyNetwork, as_network
from networks.core.inference import Evidence
from networks.core.saved_cases import Case, case_evidence


def sensitivity(
    network: AnyNetwork,
    node: str,
    outcome: str,
    evidence: Evidence | None = None,
    limit: int | None = 50,
    order: Sequence[str] | None = None,
) -> Listing[EntrySensitivity]:
    """Find the entries on which the probability of `node` = `outcome`, given the evidence, depends most steeply.

    When an entry moves, the rest of its row is scaled in proportion, or shares equally if it is all zero. With
    constraints, the entries are the source's, and a derivative includes the refit that follows a change. So it is 0
    where the fit would undo the change. In an influence diagram, `order` is as in `query`.

    Returns
    -------
    The `limit` steepest entries, or with `None` all of them. Each has its `node`, the parents' outcomes in `given`,
    its `outcome`, its `value`, and the `derivative` of the probability by it.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> entry = bk.sensitivity(bk.example(), "illness", "flu", {"fever": "high"})[0]
    >>> entry.node, entry.given, entry.outcome, entry.value, round(entry.derivative, 2)
    ('fever', {'illness': 'cold'}, 'high', 0.03, -4.73)
    """
    return Listing(steepest_entries(as_network(network), node, outcome, evidence, limit, order))


def tornado(
    network: AnyNetwork,
    node: str,
    outcome: str,
    evidence: Evidence | None = None,
    limit: int = 15,
    order: Sequence[str] | None = None,
    odds: float = 2,
    margin: float = 0,
    ranges: Sequence[Mapping[str, object]] = (),
) -> Listing[TornadoBar]:
    """Find the rows over whose plausible ranges the probability of `node` = `outcome` swings most.

    Each end of a bar is what a query gives once that change is made in the source: after a refit if there are
    constraints, and under the policy that is then best. Where very many entries need either, the likeliest are tried,
    and a warning says how many were not.

    Parameters
    ----------
    odds, margin
        The range of an entry: its odds are divided and multiplied by `odds`, and it moves by at least `margin`.
    ranges
        Ranges that take the place of those in their rows. Each has a `node`, `given`, `outcome`, `low` and `high`.

    Returns
    -------
    The bars, the widest first and one for a row at most. A bar is an entry as in
    `sensitivity`, with its range from `low` to `high`, the probabilities `at_low` and `at_high`, and its `origin`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> winter = {"node": "season", "outcome": "winter", "low": 0.1, "high": 0.9}
    >>> bar = bk.tornado(bk.example(), "illness", "flu", ranges=[winter])[0]
    >>> bar.node, round(bar.at_low, 2), round(bar.at_high, 2)
    ('season', 0.07, 0.24)
    """
    value = as_network(network)
    stated = indexed_ranges(value, ranges)
    found = analysis.core.tornado.tornado(value, node, outcome, evidence, limit, order, odds, margin, stated)
    _warn_of_untried(found.untried)
    return Listing(found.bars)


def table_tornado(
    network: AnyNetwork,
    node: str,
    outcome: str,
    evidence: Evidence | None = None,
    limit: int = 15,
    order: Sequence[str] | None = None,
    odds: float = 2,
    margin: float = 0,
    ranges: Sequence[Mapping[str, object]] = (),
) -> Listing[TableBar]:
    """Find the tables that move the probability of `node` = `outcome` most, when all the rows of one move together.

    Each row moves one entry within its range, and the arguments are those of `tornado`. A bar has the table's `node`,
    and the `lowest` and `highest` probability that its rows lead to. The widest comes first.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> bar = bk.table_tornado(bk.example(), "illness", "flu", {"fever": "high"})[0]
    >>> bar.node, round(bar.lowest, 2), round(bar.highest, 2)
    ('fever', 0.64, 0.92)
    """
    value = as_network(network)
    question = node, outcome, evidence, limit, order, odds, margin, indexed_ranges(value, ranges)
    found = analysis.core.table_tornado.table_tornado(value, *question)
    _warn_of_untried(found.untried)
    return Listing(found.bars)


def mutual_information(
    network: AnyNetwork, node: str, evidence: Evidence | None = None, order: Sequence[str] | None = None
) -> ByNode:
    """Compute how many bits observing each other chance node would tell about `node`, given the evidence.

    The most telling node comes first, and one that is observed already has 0. `order` is as in `query`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> bits = bk.mutual_information(bk.example(), "illness", {"fever": "high"})
    >>> next(iter(bits)), bits["off_work"]
    ('flu_test', 0.0)
    """
    return ByNode(information(as_network(network), node, evidence, order).bits, "bits")


def mend_case(
    network: AnyNetwork,
    evidence: Evidence,
    target: str,
    outcomes: Sequence[str],
    range: tuple[float, float] | None = None,
    order: Sequence[str] | None = None,
    limit: int = 5,
) -> Listing[Mend]:
    """Find the smallest changes of one row that would make a failing saved case pass. The case is as in `run_case`.

    Each moves one entry from its `value` `to` another, and scales the rest of the row. They are ranked by the change in
    `log_odds`, and each has been run, after a refit if there are constraints. Its `operation` is ready for `plan`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> case = {"fever": "high"}, "illness", ["flu"], (0.9, 1)
    >>> mend = bk.mend_case(bk.example(), *case)[0]
    >>> mend.node, mend.given, mend.outcome, mend.value, mend.to
    ('fever', {'illness': 'cold'}, 'high', 0.03, 0.0161)
    >>> bk.run_case(bk.plan(bk.example(), [mend.operation]).apply({}), *case).passed
    True
    """
    case = Case("", case_evidence(evidence), target, tuple(outcomes), range, tuple(order or ()))
    return Listing(mends(as_network(network), case, limit=limit))


def _warn_of_untried(untried: int) -> None:
    if untried:
        warnings.warn(
            f"Of the entries that need a refit or a new policy, {untried:,} were estimated to matter less and were not "
            "tried. A higher limit tries more.",
            stacklevel=3,
        )
