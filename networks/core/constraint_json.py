"""Reads constraints from JSON and writes them to it. Every constraint from outside is checked here."""

from collections.abc import Iterable
from dataclasses import replace
from math import prod
from typing import Annotated, Any

import numpy as np
from pydantic import Discriminator, Field, Tag

from groundwork import limits
from groundwork.errors import Error, TooLarge
from groundwork.shapes import Name, Number, Shape, Text, parse
from groundwork.wording import assignments, quoted
from networks.core.constraint import Constraint, Groups
from networks.core.network import Network
from networks.core.node import Array, Kind, Node
from networks.core.validation import EXACT, ROUNDING, repeated

FEWEST_PRIOR_CASES, MOST_CASES = 0.001, 1e12
Cases = Annotated[Number, Field(ge=0, le=MOST_CASES)]
# The tags make a fault in a list be told of the list, and not of the single number that it fails to be.
SampleSize = Annotated[
    Annotated[Cases, Tag("float")] | Annotated[list[Cases | None], Tag("list[]")],
    Discriminator(lambda n: "list[]" if isinstance(n, list | tuple) else "float"),
]
PriorCases = Annotated[Number, Field(ge=FEWEST_PRIOR_CASES, le=MOST_CASES)]


class ConstraintShape(Shape):
    """A table over `given` and then `variables`, flat and row-major, in the network's outcome order."""

    name: Name
    variables: Annotated[list[Name], Field(min_length=1)]
    given: list[Name] = Field(default_factory=list)
    groups: dict[str, list[list[Name]]] = Field(default_factory=dict)
    table: list[Number | None]
    source: Text = ""
    stated: list[Number | None] | None = None
    """Like `table`: the numbers that were stated at first, if a compromise softened them."""
    n: SampleSize | None = None
    """Makes it a study: its number of cases, or with `given` a list with one for each row."""
    prior_n: PriorCases | None = None
    """How many cases the source counts as against the study."""


def read_constraints(network: Network, data: object) -> tuple[Constraint, ...]:
    """A list of constraints as JSON (or as `ConstraintShape`), checked against the network's source."""
    items: list[Any] = parse(list[Any], data, "The constraints")
    if len(items) > limits.CONSTRAINTS:
        raise TooLarge(f"There are {len(items):,} constraints, and the limit is {limits.CONSTRAINTS}.")
    shapes = [parse(ConstraintShape, item, f"Constraint {n}") for n, item in enumerate(items, 1)]
    if twice := repeated(shape.name for shape in shapes):
        raise Error(f"More than one constraint is called {quoted(twice)}.")
    constraints = []
    for shape in shapes:
        try:
            constraints.append(_constraint(network.source, shape))
        except Error as error:
            raise type(error)(f'Constraint "{shape.name}": {error}') from None
    return tuple(constraints)


def write_constraints(
    network: Network, constraints: Iterable[Constraint], all_groups: bool = False
) -> list[dict[str, Any]]:
    """The constraints as JSON. With `all_groups` each names its outcomes, so it holds however they are reordered."""
    return [
        ConstraintShape(
            name=constraint.name,
            variables=list(constraint.variables),
            given=list(constraint.given),
            groups={
                name: [list(group) for group in groups]
                for name, groups in zip(constraint.axes, constraint.groups, strict=True)
                if all_groups or groups != singletons(network[name])
            },
            table=flat(constraint.table),
            source=constraint.source,
            stated=None if constraint.stated is None else flat(constraint.stated),
            n=_sample_size(constraint),
            prior_n=constraint.prior_n,
        ).model_dump(exclude_defaults=True)
        for constraint in constraints
    ]


def _sample_size(constraint: Constraint) -> float | list[float | None] | None:
    if constraint.n is None:
        return None
    return flat(constraint.n) if constraint.given else constraint.n.item()


def flat(table: Array) -> list[float | None]:
    """A table as JSON has it, with `None` for the entries of a free row."""
    return [None if np.isnan(entry) else entry for entry in table.ravel().tolist()]


def singletons(node: Node) -> Groups:
    """The groups of an axis that has one position for each outcome."""
    return tuple(zip(node.outcomes))


def _constraint(network: Network, shape: ConstraintShape) -> Constraint:
    axes = (*shape.given, *shape.variables)
    if twice := repeated(axes):
        raise Error(f"It names {quoted(twice)} twice.")
    if strangers := [name for name in shape.groups if name not in axes]:
        raise Error(f"It has groups for {quoted(strangers)}, which its table does not run over.")
    check_constrainable(network, axes)
    groups = tuple(_groups(network[name], shape.groups.get(name)) for name in axes)
    sizes = tuple(map(len, groups))
    if len(axes) > limits.PARENTS or prod(network.sizes(axes)) > limits.CONSTRAINT_CELLS:
        raise TooLarge(
            f"Its nodes have {prod(network.sizes(axes)):,} combinations of outcomes. "
            f"The limit is {limits.CONSTRAINT_CELLS:,}, over at most {limits.PARENTS} nodes."
        )

    def shaped(numbers: list[float | None], what: str) -> Array:
        if len(numbers) != prod(sizes):
            needed = " × ".join(f"{size} for {name}" for name, size in zip(axes, sizes, strict=True))
            raise Error(f"Its {what} has {len(numbers):,} numbers, and needs {prod(sizes):,} ({needed}).")
        return np.array(numbers, dtype=float).reshape(sizes)

    table, stated = shaped(shape.table, "table"), None if shape.stated is None else shaped(shape.stated, '"stated"')
    constraint = Constraint(shape.name, tuple(shape.variables), tuple(shape.given), groups, table, shape.source, stated)
    _normalise(constraint)
    table.flags.writeable = False
    if shape.n is None and shape.prior_n is not None:
        raise Error('It has "prior_n", which only a study has. Give its number of cases as "n" too.')
    return constraint if shape.n is None else replace(constraint, n=_cases(constraint, shape.n), prior_n=shape.prior_n)


def _cases(constraint: Constraint, n: float | list[float | None]) -> Array:
    """The number of cases in each row of a study. A row that is left free has none."""
    is_free = np.isnan(constraint.rows[:, 0])
    if constraint.given and not (isinstance(n, list) and len(n) == len(is_free)):
        raise Error(f'Its "n" should be a list with the number of cases in each of its {len(is_free):,} rows.')
    if not constraint.given and isinstance(n, list):
        raise Error('Its "n" should be one number, since nothing is given.')
    cases = np.where(is_free, 0, np.array(n, dtype=float))
    if np.isnan(cases).any():
        raise Error(f'Its "n" has no number for row {np.isnan(cases).argmax() + 1}, which its table states.')
    if not cases.any():
        raise Error('Its "n" says that it has no cases. Leave "n" out if the table is exact.')
    return cases.reshape(constraint.table.shape[: len(constraint.given)])


def check_constrainable(network: Network, names: Iterable[str]) -> None:
    """Refuse any node but a chance node that no decision influences, since only those have probabilities to fix."""
    for name in names:
        if network[name].kind is not Kind.CHANCE:
            raise Error(f'"{name}" is a {network[name].kind} node, and only chance nodes have probabilities.')
        if network.is_influence_diagram:
            decisions = sorted(n for n in network.ancestors([name]) if network[n].kind is Kind.DECISION)
            if decisions:
                raise Error(
                    f'The decision {quoted(decisions)} influences "{name}", so its probabilities depend on '
                    "the policy. Constrain nodes that no decision influences, or reassess the table."
                )


def _groups(node: Node, stated: list[list[str]] | None) -> Groups:
    if stated is None:
        return singletons(node)
    if not stated or not all(stated):
        raise Error(f'The groups of "{node.name}" cannot be empty.')
    if twice := repeated(node.outcomes[node.index(outcome)] for group in stated for outcome in group):
        raise Error(f'{quoted(twice)} is in more than one group of "{node.name}".')
    return tuple(map(tuple, stated))


def _normalise(constraint: Constraint) -> None:
    """Take the rounding out of each stated row, in place, and refuse a row that is wrong in any other way."""
    rows = constraint.rows
    if rows.min() >= 0 and abs(rows.sum(axis=1) - 1).max() <= EXACT:  # the usual case, at one look
        return
    if np.isnan(rows).all():
        raise Error("Its table states no number.")
    for index, row in enumerate(rows):
        if np.isnan(row).all():
            continue
        first = index * len(row)
        for faulty, fault in (
            (np.isnan(row), "is empty, while the rest of its row is not"),
            (row < 0, "is negative"),
        ):
            if faulty.any():
                raise Error(f"The cell {assignments(constraint.cell(first + int(faulty.argmax())))} {fault}.")
        total = row.sum()
        if abs(total - 1) > ROUNDING:
            given = {name: outcome for name, outcome in constraint.cell(first).items() if name in constraint.given}
            place = f"The row {assignments(given)}" if given else "Its table"
            raise Error(f"{place} sums to {total:.6g}, and should sum to 1.")
        if abs(total - 1) > EXACT:
            row /= total
