"""Turns a constraint whose table is a pandas frame or series into the usual JSON.

Labels say which cell each number belongs to. What the numbers mean follows from their sums: proportions sum to one
over the whole table or over each combination of the given nodes, and other whole numbers are counts. Where two
meanings fit, the constraint has to say which.
"""

from collections.abc import Collection, Iterator, Mapping
from itertools import count
from typing import Any

import numpy as np
from pydantic import StrictBool

from bayeskeep.library.labelled_tables import LabelledTable, cell_name
from groundwork.errors import Error
from groundwork.shapes import Json, Name, Number, Shape, Text, parse
from groundwork.wording import listed, quoted
from integration.core.studies.pooling import has_same_counts
from networks.core.constraint import unstated_design
from networks.core.constraint_json import flat, read_constraints
from networks.core.network import Network
from networks.core.node import Array
from networks.core.validation import ROUNDING

Given = tuple[str, ...]


class Labelled(Shape):
    table: Any
    name: Name | None = None
    variables: list[Name] | None = None
    given: list[Name] | None = None
    exact: StrictBool | None = None
    """True keeps only the proportions of the numbers, and False says that they are counts."""
    n: Any = None
    prior_n: Number | None = None
    source: Text = ""


def as_json(network: Network, stated: Mapping[str, Any], taken: Collection[str]) -> Json:
    """The constraint as JSON. Without a name it is called after its nodes, in a way that is not yet `taken`."""
    said: Labelled = parse(Labelled, dict(stated), "Its keys")
    table = LabelledTable(network, said.table, [*(said.given or ()), *(said.variables or ())])
    if (wrong := np.isinf(table.numbers) | (table.numbers < 0)).any():
        raise Error(f"The cell {cell_name(table.nodes, np.argwhere(wrong)[0])} is negative or infinite.")
    given, are_counts = _meaning(table, said)
    variables = [name for name in table.names if name not in given]
    rows = _rows(table, given)
    if (gaps := np.isnan(rows) & ~np.isnan(rows).all(axis=1, keepdims=True)).any():
        nodes = [network[name] for name in (*given, *variables)]
        cell = np.unravel_index(gaps.argmax(), [node.width for node in nodes])
        raise Error(f"The cell {cell_name(nodes, cell)} is NaN. If it never occurred, use fillna(0).")  # type: ignore[arg-type]
    sums = rows.sum(axis=1, keepdims=True)
    # A row without any cases says nothing. Proportions are left as they are, to be checked like any others.
    divisors = np.where(sums > 0, sums if are_counts or said.exact else 1, np.nan)
    subject = _described(table, given)
    names = (subject if i == 1 else f"{subject} ({i})" for i in count(1))
    n = (flat(sums) if given else sums.item()) if are_counts else _sample_size(network, said.n, given)
    optional = {"given": list(given), "n": n, "prior_n": said.prior_n, "source": said.source}
    found = {
        "name": said.name or next(name for name in names if name not in taken),
        "variables": variables,
        "table": flat(rows / divisors),
    } | {key: value for key, value in optional.items() if value not in (None, [], "")}
    if n is not None and not said.name and network.constraints:
        _refuse_repeated_study(network, found)
    return found


def _refuse_repeated_study(network: Network, stated: Json) -> None:
    """The same counts again may be a notebook's cell that was run twice, or a second sample. Only a name can tell."""
    (study,) = read_constraints(network, [stated])
    if name := next((found.name for found in network.constraints if has_same_counts(found, study)), None):
        raise Error(
            f'The network already has these counts, as the study "{name}". To count them once, say "name": "{name}". '
            "If they are another sample, give them a name of their own."
        )


def _meaning(table: LabelledTable, said: Labelled) -> tuple[Given, bool]:
    """The nodes that are given, and whether the numbers are the counts of a study."""
    ways = list(_ways(table, said))
    if said.n is not None and said.exact is not None:
        raise Error('It has both "n" and "exact". With "n" its table holds the proportions of a study.')
    numbers = np.nan_to_num(table.numbers)
    is_whole = bool((numbers == numbers.round()).all())
    is_counted = getattr(said.table, "name", None) == "count" and said.table.ndim == 1  # as by value_counts
    fitting = [] if is_counted or said.exact is False else [way for way in ways if _sums_to(1, table, way)]
    is_integer = all(dtype.kind in "iu" for dtype in np.atleast_1d(said.table.dtypes).tolist())
    if fitting and is_integer and said.exact is None and said.n is None:
        raise Error('Its numbers could be certainties or counts. Say which, with "exact": True or False.')
    if len(fitting) > 1:
        meanings = listed((_described(table, way) for way in fitting), "or")
        raise Error(f'Its numbers could be for {meanings}. Say what is "given", or "given": [] for a joint table.')
    if fitting == [()] and said.n is not None and len(ways) > 1:
        raise _unstated_design(table)
    if fitting or (said.n is not None and len(ways) == 1):
        return (fitting or ways)[0], False
    in_percent = [] if is_counted else [way for way in ways if _sums_to(100, table, way, 0 if is_integer else ROUNDING)]
    if said.n is not None or (said.exact is None and not is_whole and not in_percent):
        raise Error(
            f"Its numbers sum to {numbers.sum():.6g}, and are neither proportions nor counts. Proportions sum to 1, "
            'in all or in each given row. For weighted counts, say "exact": False and leave "n" out.'
        )
    if in_percent and said.exact is None:
        if not is_integer:
            raise Error(
                'Its numbers look like percentages. Divide them by 100, or if they are counts say "exact": False.'
            )
        raise Error('Its whole numbers sum to 100. Say "exact": False if they are counts, or True if percentages.')
    if said.exact and in_percent and in_percent != ways[:1]:
        raise Error(f'Its numbers may be percentages for {_described(table, in_percent[-1])}. Say what is "given".')
    if len(ways) > 1:
        raise _unstated_design(table)
    return ways[0], not said.exact


def _ways(table: LabelledTable, said: Labelled) -> Iterator[Given]:
    """The sets of nodes that may be given. If the constraint does not say, the first is the empty one."""
    names = table.names
    if said.given is None and said.variables is None:
        leading = (names[:end] for end in range(len(names)))
        all_but_one = (names[:i] + names[i + 1 :] for i in range(len(names)))
        yield from dict.fromkeys(map(tuple, [*leading, names[table.down :], *all_but_one]))
        return
    given = [name for name in names if name not in (said.variables or ())] if said.given is None else said.given
    variables = [name for name in names if name not in given] if said.variables is None else said.variables
    if sorted([*given, *variables]) != sorted(names):
        raise Error(f"Its table is over {quoted(names)}, but it names {quoted([*given, *variables])}.")
    if not variables:
        raise Error(f"Its table is over {quoted(names)}, and at least one node must not be given.")
    yield tuple(given)


def _rows(table: LabelledTable, given: Given) -> Array:
    """The numbers with a row for each combination of the given nodes' outcomes."""
    axes = [table.names.index(name) for name in given]
    turned = np.moveaxis(table.numbers, axes, range(len(axes)))
    return turned.reshape(-1, np.prod(turned.shape[len(axes) :]))


def _sums_to(total: float, table: LabelledTable, given: Given, slack: float = ROUNDING) -> bool:
    sums = np.nansum(_rows(table, given), axis=1)
    return bool(sums.any() and (abs(sums[sums > 0] / total - 1) <= slack).all())


def _sample_size(network: Network, n: Any, given: Given) -> Any:
    if n is None or not given:
        return n.item() if isinstance(n, np.number) else n
    if not hasattr(n, "reindex"):
        raise Error(f'Its "n" should be a series, with the number of cases for each label of {quoted(given)}.')
    sizes = LabelledTable(network, n, given)
    if sorted(sizes.names) != sorted(given):
        raise Error(f'Its "n" is over {quoted(sizes.names)}, and should be over {quoted(given)}.')
    return flat(sizes.numbers.transpose([sizes.names.index(name) for name in given]))


def _described(table: LabelledTable, given: Given) -> str:
    variables = listed(name for name in table.names if name not in given)
    return (f"{variables} given {listed(given)}" if given else variables)[:180].strip()


def _unstated_design(table: LabelledTable) -> Error:
    return unstated_design(table.names, '"given": [NODE]', '"given": []')
