"""Reading a constraint from a spreadsheet.

A heading such as `P(lung | smoke)` says what is given. Without one the sums tell: if all the numbers sum to 1 or to
100 they are a joint distribution, and if each row does they are conditional on that row's outcomes. Other whole
numbers are counts, unless they could be percentages with a typing error. Counts are a study, and keep their sum.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from groundwork.errors import Error
from groundwork.wording import listed, quoted
from networks.core.constraint import Constraint, designs_of
from networks.core.constraint_json import MOST_CASES, flat, read_constraints, write_constraints
from networks.core.network import Network
from networks.core.spreadsheets.cells import Cells, in_cell
from networks.core.spreadsheets.groups import Grouping
from networks.core.spreadsheets.headings import Heading, read_headings
from networks.core.spreadsheets.layout import read_layout
from networks.core.spreadsheets.sheet import Sheet
from networks.core.spreadsheets.stated import Axes, Stated
from networks.core.spreadsheets.units import SHARES, Unit
from networks.core.validation import ROUNDING


@dataclass(frozen=True)
class ConstraintReading:
    constraint: dict[str, Any]
    """As JSON, checked against the network."""
    unit: Unit
    notes: tuple[str, ...]
    """How the sheet was read, in sentences for a preview."""
    designs: Sequence[tuple[str, ...]] = ()
    """If the sheet has counts and does not say what is given, the sets of nodes whose totals might have been fixed.

    The caller must then ask which it was, or refuse: until `fixed` says, the constraint is only that of one sample.
    """


def read_constraint(
    cells: Cells,
    network: Network,
    name: str,
    *,
    given: Sequence[str] | None = None,
    unit: Unit | None = None,
    nodes: Sequence[str] = (),
    fixed: Sequence[str] | None = None,
    exact: bool = False,
    prior_n: float | None = None,
) -> ConstraintReading:
    """The constraint that a spreadsheet states. The keywords settle what the sheet leaves open.

    An empty `given` says that the table is joint. `nodes` are the table's nodes, first down and then across.
    The rest is for counts: `fixed` is one of the reading's `designs`, and `exact` keeps only their proportions.
    """
    source = network.source
    grouping = Grouping(cells, [source[node] for node in nodes] or list(source))
    sheet = Sheet(cells, grouping.nodes)
    layout = read_layout(sheet, in_order=bool(nodes))
    names, headings = [node.name for node in layout.nodes], read_headings(sheet, layout)
    ways = _ways(names, len(layout.down), given, headings)
    # P(lung = yes | smoke) states one outcome, and the others together have the rest.
    has_rest = len(ways[0]) == 1 and any(heading.given and heading.names_an_outcome for heading in headings)
    layout, groups = grouping.narrowed(layout, [names[ways[0][0]]] if has_rest else [])
    stated = Stated(sheet, layout, unit)
    stated.check_not_negative()
    notes, is_unit_given = stated.notes, unit is not None
    if has_rest and unit is not Unit.COUNTS and np.isnan(stated.sums(Unit.COUNTS, ways[0])).all():
        is_percent = stated.headed_unit is Unit.PERCENTAGES or (stated.numbers[~stated.marked] > 1 + ROUNDING).any()
        unit = unit or (Unit.PERCENTAGES if is_percent else Unit.PROBABILITIES)
        stated.fill_rest(ways[0][0], unit)
        notes.append("The outcomes that have no column take the rest of each row.")
    unit, over = _reading(stated, ways, unit)

    empty = np.isnan(stated.numbers)
    _refuse_gaps(stated, empty & ~empty.all(axis=over, keepdims=True))
    table, sums = stated.in_unit(unit), stated.sums(unit, over)
    if unit is Unit.COUNTS:
        stated.check_counts()
        if not (sums > 0).any() or (sums > MOST_CASES).any():
            raise stated.refusal(
                ~empty, f"The counts must have a sum that is above zero, and at most {MOST_CASES:,.0f}."
            )
        table = table / np.where(sums > 0, sums, np.nan)  # a row without cases says nothing
    elif len(over) == len(names):
        stated.check_totals(unit)

    # In the network's order, so that the order of the columns makes no difference.
    axes = [names.index(node) for node in source.nodes if node in names]
    conditions, variables = [axis for axis in axes if axis not in over], [axis for axis in axes if axis in over]
    constraint = {
        "name": name,
        "variables": [names[axis] for axis in variables],
        "given": [names[axis] for axis in conditions],
        "groups": groups,
        "table": flat(table.transpose(*conditions, *variables)),
    }
    (checked,) = read_constraints(network, [constraint])
    designs = designs_of(checked.variables) if unit is Unit.COUNTS and len(ways) > 1 else []
    if unit is Unit.COUNTS:
        checked = checked.with_counts(stated.numbers.transpose(*conditions, *variables))
        if fixed and tuple(fixed) in designs:
            checked = checked.with_fixed_totals(fixed)
            over = tuple(axis for axis in over if names[axis] not in fixed)
        checked = checked.as_exact() if exact else replace(checked, prior_n=prior_n)
    notes.append(f"They were read as {unit}, for the distribution of {_described(names, over)}.")
    if unit is Unit.PERCENTAGES and not is_unit_given and not conditions and stated.may_be_counts([over]):
        if len(ways) > 1:  # 50 cases and 50 controls look just like joint percentages
            raise stated.refusal(
                ~empty, "These numbers sum to 100. Say whether their unit is percentages, or counts of 100 cases."
            )
        notes.append("As percentages they will hold exactly. If they are counts of 100 cases, say so to weigh them.")
    notes += _notes_on(checked)
    return ConstraintReading(write_constraints(network, [checked])[0], unit, tuple(notes), designs)


def _notes_on(constraint: Constraint) -> Iterator[str]:
    if free := int(np.isnan(constraint.rows[:, 0]).sum()):
        yield f"Rows without numbers or cases are left free: {free:,} of {len(constraint.rows):,}."
    if constraint.is_study:
        yield f"They are a study of {constraint.counts.sum():,.10g} cases, which is weighed against the network."


def _ways(names: list[str], down: int, given: Sequence[str] | None, headings: list[Heading]) -> list[Axes]:
    """The sets of axes that the table might be a distribution over, by what the user and the headings say."""
    said = next((sorted(heading.given) for heading in headings if heading.given), None)
    ways = _ways_given(names, down, said if given is None else given)
    for heading in headings:
        allowed = [over for over in ways if heading.allows({*names} - {names[axis] for axis in over})]
        if not allowed:
            raise in_cell(heading.place, f"This heading does not fit a table of {_described(names, ways[0])}.")
        ways = allowed
    return ways


def _ways_given(names: list[str], down: int, given: Sequence[str] | None) -> list[Axes]:
    """If nothing says what is given there are several ways, and the joint one comes first."""
    every = tuple(range(len(names)))
    if given is None:
        ways = [every, every[down:], every[:down], *((axis,) for axis in reversed(every))]
        return list(dict.fromkeys(filter(None, ways)))
    if strangers := [name for name in given if name not in names]:
        raise Error(f"The table is over {quoted(names)}, so it cannot be given {quoted(strangers)}.")
    if not (over := tuple(axis for axis in every if names[axis] not in given)):
        raise Error(f"The table is over {quoted(names)}, and at least one node must not be given.")
    return [over]


def _reading(stated: Stated, ways: list[Axes], unit: Unit | None) -> tuple[Unit, Axes]:
    """The unit, and the one of `ways`, in which the numbers are distributions."""
    if unit is Unit.COUNTS or (not unit and stated.are_counts(ways)):
        return Unit.COUNTS, ways[0]
    units = [unit] if unit else SHARES
    fitting = [(unit, over) for unit in units for over in ways if stated.sums_to_one(unit, over)]
    if fitting:
        rivals = list(dict.fromkeys(over for _, over in fitting))
        if len(rivals) > 1 and len(rivals[0]) < len(stated.nodes):
            names = [node.name for node in stated.nodes]
            readings = listed((_described(names, over) for over in rivals), "or")
            raise stated.refusal(
                ~np.isnan(stated.numbers), f"These numbers could be for {readings}. Say what is given."
            )
        return (Unit.PERCENTAGES if stated.marked.all() else fitting[0][0]), fitting[0][1]
    if not unit and stated.may_be_counts(ways):
        return Unit.COUNTS, ways[0]

    # Explain the reading that comes closest.
    misses = {(unit, over): abs(stated.sums(unit, over) - 1) for unit in units for over in ways}
    misses = {reading: miss for reading, miss in misses.items() if not np.isnan(miss).all()}
    if not misses or len(ways) > 1:
        _refuse_gaps(stated, np.isnan(stated.numbers))
    unit, over = min(misses, key=lambda reading: np.nanmean(misses[reading]))
    worst = misses[unit, over] == np.nanmax(misses[unit, over])
    total = stated.sums(unit, over)[worst][0] * unit.per
    what = "table" if len(over) == len(stated.nodes) else "distribution"
    fault = f"The {what} that begins here sums to {total:.6g}, and not to {unit.per}."
    raise stated.refusal(worst, f"{fault} Mend it, or say that these are counts.")


def _refuse_gaps(stated: Stated, gaps: np.ndarray) -> None:
    if gaps.any():
        raise stated.refusal(gaps, "A number is needed, since an empty cell is not a zero.")


def _described(names: list[str], over: Axes) -> str:
    given = listed(name for axis, name in enumerate(names) if axis not in over)
    return listed(names[axis] for axis in over) + (f" given {given}" if given else "")
