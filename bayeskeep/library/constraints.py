"""Checking constraints and fitting a network to them."""

import warnings
from collections.abc import Sequence
from typing import Any

import integration.core.arcs
import integration.core.conflicts.compromise
import integration.core.fit
import integration.core.incident
import integration.core.reporting.report
from bayeskeep.library.display.containers import Listing
from bayeskeep.library.stated_constraints import constraints_json
from bayeskeep.library.values import AnyNetwork, as_network
from integration.core.arcs import ArcOffer
from integration.core.incident import Incident
from integration.core.methods import METHODS, Nodes
from integration.core.progress import Progress
from integration.core.result import Result
from networks.core.constraint import Constraint
from networks.core.constraint_json import read_constraints, write_constraints
from networks.core.network import DEFAULT_METHOD, Network

Constraints = Sequence[Any]
"""Each is JSON, a pandas frame or series, or JSON with one of those as its `table`."""


def constraint(network: AnyNetwork, table: Any, name: str | None = None, **keys: Any) -> dict[str, Any]:
    """Turn a pandas crosstab or series into a constraint's JSON, matching its labels to nodes and outcomes.

    Each axis is named after its node. Proportions are joint or conditional as their sums show, and counts are a
    study. Margins are left out. `integrate` and `incident` do this themselves, so call it to see how a table is read,
    or to send the constraint through REST.

    Parameters
    ----------
    **keys
        `given` lists the nodes that the table is conditional on, or whose totals a study fixed. A study of several
        nodes needs it, and `given=[]` says that it is one sample. `exact=True` keeps only the proportions of counts,
        and `exact=False` says that the numbers are counts. `n` makes a study of proportions, and with `given` is a
        series. `prior_n` and `source` are as in JSON.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> import pandas as pd
    >>> seasons = pd.Series(["summer", "winter", "summer", "summer"], name="season")
    >>> bk.constraint(bk.example(), seasons.value_counts(), "Visits")
    {'name': 'Visits', 'variables': ['season'], 'table': [0.25, 0.75], 'n': 4.0}
    """
    network = as_network(network)
    stated = constraints_json(network, [{"table": table, "name": name, **keys}])
    return write_constraints(network, read_constraints(network, stated))[0]


def incident(network: AnyNetwork, constraints: Constraints) -> Incident:
    """Find the constraints that state a dependency which the network's arcs rule out.

    This is the INCIDENT algorithm of Sun and Peng. No change to the tables can meet such a constraint, so `integrate`
    adds a node for it. The result names those constraints in `inconsistent` and the others in `consistent`, and
    lists the missing `dependencies`. Those of a study that may be chance are listed apart, in `chance`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> survey = {"name": "Survey", "variables": ["season", "vaccinated"], "table": [0.22, 0.18, 0.18, 0.42]}
    >>> found = bk.incident(bk.example(), [survey])
    >>> found.inconsistent, found.dependencies[0].a, found.dependencies[0].b
    (['Survey'], 'season', 'vaccinated')
    """
    network = as_network(network)
    return integration.core.incident.incident(network, _read(network.source, constraints))


def integrate(
    network: AnyNetwork, constraints: Constraints, method: str = DEFAULT_METHOD, progress: Progress | None = None
) -> Result:
    """Change a network as little as possible so that it meets some constraints, and those that it already has.

    Parameters
    ----------
    constraints
        Small tables of probabilities as JSON, which docs/integration.md describes. One with the name of an earlier
        constraint replaces it. One with a sample size `n` is a study, and is weighed against the network. A pandas
        crosstab or series will do too, alone or as the `table`: see `constraint`.
    method
        One of the methods in docs/methods-integration.md. The default changes tables where that disturbs the network
        little, and adds a node for each other constraint.
    progress
        Is called often, as `progress(stage, iteration, residual)`. Raising from it ends the fit.

    Returns
    -------
    A `Result`, with the fitted `network` and measures of the fit.

    Raises
    ------
    Conflict
        If it is proved that no network can meet all the constraints.

    Warns
    -----
    UserWarning
        If a method that adds no nodes changed the network far more than the constraints need.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> absence = {"name": "Absence", "variables": ["off_work"], "table": [0.3, 0.7]}
    >>> fitted = bk.integrate(bk.example(), [absence]).network
    >>> round(bk.query(fitted)["off_work"]["yes"], 4)
    0.3
    >>> fitted = bk.integrate(bk.example(), [{**absence, "n": 10}]).network  # as many cases as the network counts as
    >>> round(2 * bk.query(fitted)["off_work"]["yes"] - bk.query(bk.example())["off_work"]["yes"], 4)
    0.3
    """
    network = as_network(network)
    result = integration.core.fit.integrate(network, _read(network, constraints), method, progress)
    if METHODS[method].nodes is Nodes.NONE and result.warning:
        warnings.warn(result.warning, stacklevel=2)
    return result


def report(result: Result) -> dict[str, Any]:
    """Describe a fit as JSON, with everything that the review page shows about it.

    That includes the largest changes of entries, the reason for each added node, each constraint's cells before
    and after the fit, how the `studies` were weighed, and the `arcs` that could replace added nodes.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> absence = {"name": "Absence", "variables": ["off_work"], "table": [0.3, 0.7]}
    >>> report = bk.report(bk.integrate(bk.example(), [absence]))
    >>> report["met"], report["beyond_limit"]
    (True, False)
    """
    return integration.core.reporting.report.report(result)


def arcs_instead(result: Result) -> Listing[ArcOffer]:
    """Find the fewest new arcs with which the tables could hold a constraint for which a fit added a node.

    Each offer has its `arcs`, its cost in `numbers` and in `i_divergence`, and the `operations` that add the arcs.
    Those start from the old rows, so no expert is asked, and the fit does the rest.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> survey = {"name": "Survey", "variables": ["season", "vaccinated"], "table": [0.22, 0.18, 0.18, 0.42]}
    >>> result = bk.integrate(bk.example(), [survey])
    >>> offer = bk.arcs_instead(result)[0]
    >>> offer.arcs, offer.numbers
    ([{'parent': 'season', 'child': 'vaccinated'}], 1)
    >>> bk.plan(result.network, offer.operations).apply({}).observed
    {}
    """
    return Listing(integration.core.arcs.arcs_instead(result))


def compare_methods(network: AnyNetwork, constraints: Constraints) -> Listing[dict[str, Any]]:
    """Fit the constraints, and the network's earlier ones, by every method, and return a row of scores for each.

    A method that cannot meet them does not raise. Its row gives the reason under `failure`.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> survey = {"name": "Survey", "variables": ["season", "vaccinated"], "table": [0.22, 0.18, 0.18, 0.42]}
    >>> [row["method"] for row in bk.compare_methods(bk.example(), [survey]) if row["failure"]]
    ['eipfp']
    """
    return Listing(integration.core.reporting.report.compare(*_with_earlier(as_network(network), constraints)))


def compromise(network: AnyNetwork, constraints: Constraints) -> dict[str, Any]:
    """Soften constraints that conflict, with each other or with the network's earlier ones, until all can be met.

    Returns
    -------
    JSON with three keys. `constraints` is the whole new set, which you accept by integrating it into
    `network.source`. `softened` shows each changed table beside the stated one. `dropped` names the constraints in
    which nothing can occur.

    Examples
    --------
    >>> import bayeskeep as bk
    >>> survey = {"name": "Survey", "variables": ["season"], "table": [0.4, 0.6]}
    >>> visits = {"name": "Visits", "variables": ["season"], "table": [0.6, 0.4]}
    >>> softened = bk.compromise(bk.example(), [survey, visits])["constraints"]
    >>> round(bk.query(bk.integrate(bk.example(), softened).network)["season"]["winter"], 2)
    0.5
    """
    return integration.core.conflicts.compromise.compromise(*_with_earlier(as_network(network), constraints)).as_json()


def _with_earlier(network: Network, constraints: Constraints) -> tuple[Network, list[Constraint]]:
    return network.source, integration.core.fit.with_restated(network.constraints, _read(network, constraints))


def _read(network: Network, constraints: Constraints) -> tuple[Constraint, ...]:
    return read_constraints(network, constraints_json(network, constraints))
