"""Finding the edits in a file that was exported, changed in another tool and brought back.

The file is compared with a fresh reading of that version's export, never with the version itself. So whatever the
format cannot hold, and whatever folding did, is the same on both sides and is no difference.

An export has the fitted tables, and an edit goes into the source. A row that was fitted to a study already holds the
study, which would count twice if the edited row became the source's. So the source's row moves in the same ratios.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import dist
from typing import Any

import numpy as np
from numpy.typing import NDArray
from propcache import cached_property

from elicitation.core.tables import fillers
from elicitation.core.versions.match_nodes import keyed_like, placed_like
from elicitation.core.versions.operations_between import operations_between
from groundwork.errors import Error
from groundwork.shapes import Json
from groundwork.wording import listed, quoted, row_name
from integration.core.studies.pooling import prior_n_of
from networks.core.constraint import Constraint
from networks.core.diff import Arc, Diff, TableDiff, axes_of
from networks.core.formats import Reading, read_bytes, restored, spelling_of, write_bytes
from networks.core.formats.memory_arcs import remembered
from networks.core.inference import accept_fillers
from networks.core.inference.diagrams import utility_weights
from networks.core.network import Network
from networks.core.node import DETAILS, Array, Kind, Node
from networks.core.origins import Origin
from networks.core.pieces import Piece
from networks.core.true_pieces import Owner, sealed, unsealed
from networks.core.utility_expressions import operands
from networks.core.validation import checked

RESAVED, RARE = 2e-6, 0.01
"""Tools save six digits, or single precision. So a move of at most `RESAVED` is no edit, unless the entry is so
small that this is more than the share `RARE` of it."""
OUTWEIGHING = 3
"""A study of more than this many times the source's cases leaves under a quarter of an edit."""


def operations_in(reading: Reading, version: Network) -> list[Json]:
    """The operations that do to `version` what was done to its export. The list is empty if the file is untouched."""
    return _operations(reading, version, _edited(reading, version, version))


def further_operations(reading: Reading, version: Network, earlier: Network, head: Network) -> list[Json] | None:
    """The operations on `earlier` for a working file that comes back once more, or `None` if this is another file.

    `earlier` is `version` with the edits of a file that came back before. This is the same file if it too differs
    from the export in a place where that one did. Edits that have left the `head` again are no evidence.
    """
    edited = _edited(reading, version, earlier)
    shared = _edited_places(version, earlier) & _edited_places(version, edited)
    if {key for key, _ in shared}.isdisjoint(key for key, _ in _edited_places(version, head)):
        return None
    source = _Edit(earlier.source, earlier.source, edited.source).result()
    return _operations(reading, earlier, replace(source, constraints=edited.constraints, method=edited.method))


def weighed_again(version: Network, operations: list[Json]) -> list[str]:
    """A sentence for the request of a returned export, if it edits tables that were fitted."""
    was = {each["to"]: each["node"] for each in operations if each["op"] == "rename_node"}
    edited = (each["node"] for each in operations if each["op"] == "set_rows")
    names = {was.get(name, name) for name in edited} & version.source.nodes.keys()
    if not (fitted := sorted(name for name in names if not _same_table(version.source, version, version[name]))):
        return []
    return [
        f"The export had the fitted numbers of {quoted(fitted)}. Each edit moves the source’s row in the same ratios, "
        "and the constraints are then fitted again, so the result may differ from the file."
    ]


def _operations(reading: Reading, before: Network, after: Network) -> list[Json]:
    """The operations from `before` to `after`. Only our own format states constraints, so only it can retire one."""
    return operations_between(before if reading.format == "json" else before.source, after)


def _edited(reading: Reading, version: Network, last_seen: Network) -> Network:
    """The version's source with the file's edits. The file's names are matched with those of `last_seen`."""
    _refuse_wrong_sums(reading)
    spelling = spelling_of(version, reading.format)
    file = restored(reading.network, spelling)
    unfolded = any(name in file for name in version.observed)
    export = read_bytes(write_bytes(accept_fillers(version), reading.format, unfolded=unfolded)).network
    export = keyed_like(restored(export, spelling), version)
    known = export if last_seen is version else last_seen
    file = placed_like(keyed_like(file, known), known)
    drawn = set(_arcs_into_decisions(export)) - set(_arcs_into_decisions(version))
    edit = _Edit(version.source, _without_memory_arcs(export, drawn), _without_memory_arcs(file, drawn))
    edit.refuse_edits_of_the_fit(version, states_source=reading.format == "json")
    edit.refuse_edits_of_expressions()
    if reading.format != "json":
        return edit.result()
    # Our own format states the source and the constraints too, so edits to those count.
    source = _Edit(version.source, version.source, keyed_like(file.source, last_seen.source)).result()
    return replace(source, constraints=file.constraints, method=file.method)


def _refuse_wrong_sums(reading: Reading) -> None:
    """Refuse a row that does not sum to one.

    An import would leave such a row open, or in Hugin NET rescale it. Here that would replace an assessed row.
    """
    wrong = [
        f"{row_name(note.nodes[0], row.given)} sums to {sum(row.numbers):.6g}"
        for note in reading.report
        for row in note.rows
        if row.has_wrong_sum
    ]
    if wrong:
        raise Error(
            f"Each row must sum to one, but the row {listed(wrong)}. Correct the file, and bring it back again."
        )


def _arcs_into_decisions(network: Network) -> Iterator[Arc]:
    return ((network[parent].key, n.key) for n in network if n.kind is Kind.DECISION for parent in n.parents)


def _without_memory_arcs(network: Network, drawn: set[Arc]) -> Network:
    """Take out the arcs that the export drew for what decisions remember, wherever they are still implied."""

    def without(is_implied: Callable[[str, str], bool]) -> Network:
        return network.with_nodes(
            replace(
                n,
                parents=tuple(p for p in n.parents if not ((network[p].key, n.key) in drawn and is_implied(p, n.name))),
            )
            for n in network
            if n.kind is Kind.DECISION
        )

    implied = remembered(without(lambda parent, decision: True))
    return without(lambda parent, decision: parent in implied[decision])


def _edited_places(before: Network, after: Network) -> set[tuple[str, object]]:
    """Where two networks differ: each place is a node's key with a row or a field, or a constraint's name."""
    diff = Diff(before.source, after.source)
    fields = ("name", "outcomes", "title", "outcome_titles", "description", "position", *DETAILS)
    return {
        *((table.node.key, row) for table in diff.tables for row in table.changed_rows.tolist()),
        *((node.key, "node") for node in diff.new_nodes + diff.removed_nodes),
        *((child, "arcs") for _, child in diff.new_arcs + diff.removed_arcs),
        *((new.key, f) for old, new in diff.kept_nodes for f in fields if getattr(old, f) != getattr(new, f)),
        *((c.name, "constraint") for pair in Diff(before, after).constraints for c in pair if c),
    }


@dataclass(frozen=True)
class _Edit:
    """Applies to `source` the differences between its `export` and the returned `file`. All three share their keys."""

    source: Network
    export: Network
    file: Network

    @cached_property
    def computed(self) -> set[str]:
        """The keys of the added nodes, and of those whose exported table was fitted or folded."""
        return {
            node.key
            for node in self.export
            if node.key not in self.source.by_key
            or (node.kind is Kind.CHANCE and not _same_table(self.source, self.export, node))
        }

    def refuse_edits_of_the_fit(self, version: Network, states_source: bool) -> None:
        """Refuse what no row of the source can take, and what an exact constraint or a large study would undo.

        A file that `states_source` is edited there, and so may change no fitted table.
        """
        edited = (n for n in self.file if n.key in self.computed and not _same_table(self.export, self.file, n))
        for node in edited:
            name = version.by_key[node.key].name
            behind = [c for c in version.constraints if name in version.ancestors(c.axes)] or version.constraints
            sides = (self.source, self.export, self.file)
            axes = [axes_of(side, side.by_key[node.key]) if node.key in side.by_key else None for side in sides]
            if axes[0] == axes[1] == axes[2] and not states_source:
                is_undone = self._fitted_rows(node) & ~_same_rows(self.export, self.file, node)
                if not (behind := [c for c in behind if is_undone.any() and _outweighs(c, self.source)]):
                    continue
            raise Error(
                f'The file changes the table of "{name}", which was computed to meet '
                f"{quoted(constraint.name for constraint in behind)}, so no assessed row can take the edit. "
                "Undo that edit in the file, and restate the constraint or edit the source’s table here instead."
            )

    def refuse_edits_of_expressions(self) -> None:
        """A format without expressions gets a table for each, and zeros for its operands. Neither maps back."""
        if any(node.expression for node in self.export):
            return
        names = operands(self.source) | {node.name for node in self.source if node.expression}
        keys = {self.source[name].key for name in names} & self.export.by_key.keys()
        if edited := [n.name for n in self.file if n.key in keys and not _same_table(self.export, self.file, n)]:
            raise Error(
                f"The file changes the table of {quoted(edited)}, which the export computed from an expression that "
                "this format cannot hold. Undo that edit in the file, and make it here or in XDSL instead."
            )

    def result(self) -> Network:
        """The source with the file's edits."""
        stated = (node for node in self.file if node.key in self.source.by_key or node.key not in self.computed)
        nodes = [self._merged(node) if node.key in self.source.by_key else node for node in stated]
        sums = [self._sum(node) for node in self.source if node.key not in self.export.by_key]
        if self.export is self.source:
            return checked(Network.of(self.source.name, nodes + sums, **self.file.details))
        details: dict[str, Any] = self.source.details | {"carried": self._pieces(self.source, self.export, self.file)}
        nodes = [n if n.key in self.source.by_key else replace(n, carried=unsealed(n.carried)) for n in nodes]
        return checked(sealed(Network.of(self.source.name, nodes + sums, **details)))

    def _merged(self, node: Node) -> Node:
        original, exported = self.source.by_key[node.key], self.export.by_key[node.key]
        merged = replace(node, **self._looks(original, exported, node))
        generator = node.generator if self.export is self.source else original.generator
        if generator and generator != original.generator:  # An edited rule gives the whole table.
            return merged
        if _same_table(self.export, self.file, node):
            parents = tuple(map(self._name, original.parents))
            return replace(
                merged, parents=parents, table=original.table, origins=original.origins, generator=generator
            ).with_experience(original.experience if node.key in self.computed else self._experience(node, True))
        return self._with_edited_rows(merged, original) if node.has_table and original.has_table else merged

    def _with_edited_rows(self, node: Node, original: Node) -> Node:
        """Rows that were not edited keep every bit, and entries that were not keep their origins."""
        old = TableDiff(self.source, self.file, node)
        same = _same_rows(self.export, self.file, node)[:, None]
        stated = self._before_the_fit(node) if node.key in self.computed else node.rows / self._weight(original)
        rows = np.where(same, old.earlier[0], stated)
        stamps = np.nan_to_num(old.aligned(original.origins)[0]).astype(np.uint32)
        missing = np.isin(np.arange(len(rows)), node.unassessed_rows)[:, None]
        stays = same | ((rows == old.earlier[0]) & ~fillers(stamps) & ~missing)
        origins = np.where(stays, stamps, np.where(missing, Origin.NOT_ASSESSED, Origin.IMPORTED))
        edited = replace(node, table=rows.reshape(node.table.shape), origins=origins.reshape(node.table.shape))
        return edited.with_experience(self._experience(node, same.ravel()))

    def _before_the_fit(self, node: Node) -> Array:
        """The source's rows, each moved in the ratios by which the file differs from the export."""
        source, exported = (TableDiff(side, self.file, node).earlier[0] for side in (self.source, self.export))
        scaled = node.rows * np.divide(source, exported, out=np.ones_like(source), where=exported > 0)
        return np.where(self._fitted_rows(node)[:, None], scaled / scaled.sum(axis=1, keepdims=True), node.rows)

    def _fitted_rows(self, node: Node) -> NDArray[np.bool_]:
        """Which of the file's rows were exported with other numbers than the source's."""
        exported = TableDiff(self.export, self.file, node).earlier[0].reshape(node.table.shape)
        return ~_same_rows(self.source, self.file, replace(node, table=exported))

    def _experience(self, node: Node, same_rows: NDArray[np.bool_] | bool) -> Array:
        """The file's experience where the tool has changed it. Elsewhere only a row with the same numbers keeps any."""
        if not (node.has_table and (node.has_experience or self.source.by_key[node.key].has_experience)):
            return node.experience
        true, exported = (TableDiff(side, self.file, node).earlier_experience for side in (self.source, self.export))
        is_edited = ~np.isclose(node.experience, exported, rtol=RESAVED, atol=0) & ("experience" in self._saved)
        return np.where(is_edited, node.experience, true * same_rows)

    def _looks(self, original: Node, exported: Node, node: Node) -> dict[str, Any]:
        """The texts, position and details to keep. Dropping all titles, joining lines or rounding is no edit."""
        edited = (field for field in self._saved & DETAILS.keys() if getattr(node, field) != getattr(exported, field))
        looks: dict[str, Any] = {field: getattr(original, field) for field in DETAILS}
        looks |= original.details_by_outcome(node.outcome_keys) | {field: getattr(node, field) for field in edited}
        if self.export is not self.source:
            looks["carried"] = self._pieces(original, exported, node)
        for field in ("title", "description"):
            is_edited = field in self._saved and getattr(node, field).split() != getattr(exported, field).split()
            looks[field] = getattr(node if is_edited else original, field)
        moved = node.position and exported.position and dist(node.position, exported.position) > 2
        then, true = (dict(zip(n.outcome_keys, n.outcome_titles, strict=True)) for n in (exported, original))
        titles = tuple(
            title if "outcome_titles" in self._saved and title != then.get(key) else true.get(key, title)
            for key, title in zip(node.outcome_keys, node.outcome_titles, strict=True)
        )
        return looks | {"position": node.position if moved else original.position, "outcome_titles": titles}

    def _pieces(self, original: Owner, exported: Owner, returned: Owner) -> tuple[Piece, ...]:
        """The pieces to carry. What a tool writes unasked is no edit, and neither is its dropping of all pieces."""
        then, now = dict.fromkeys(unsealed(exported.carried)), dict.fromkeys(unsealed(returned.carried))
        if "carried" not in self._saved or all(piece.routine for piece in then.keys() ^ now.keys()):
            return original.carried
        gone = {(piece.place, piece.name, piece.text) for piece in then if piece not in now}
        kept = (piece for piece in original.carried if (piece.place, piece.name, piece.text) not in gone)
        return (*kept, *(piece for piece in now if piece not in then))

    @cached_property
    def _saved(self) -> set[str]:
        """The kinds of text and the details that the tool has saved for any node. Our own format always saves all."""
        texts = ("title", "description", "outcome_titles")
        saved = {field for n in self.file for field in (*(t for t in texts if any(getattr(n, t))), *n.details)}
        saved |= {"experience" for n in self.file if n.has_experience}
        saved |= {"values", "intervals"} if saved & {"values", "intervals"} else set()
        saved -= {"carried"}
        saved |= {"carried" for owner in (self.file, *self.file) for piece in owner.carried if not piece.routine}
        return {*texts, *DETAILS, "experience"} if self.export is self.source else saved

    def _name(self, name: str) -> str:
        """What the file calls a node of the source."""
        return self.file.by_key.get(self.source[name].key, self.source[name]).name

    def _weight(self, node: Node) -> float:
        """The weight that the export multiplied into a utility's table, as it does in formats without sums."""
        has_sums = all(other.key in self.export.by_key for other in self.source)
        return 1 if has_sums or node.kind is not Kind.UTILITY else utility_weights(self.source).get(node.name) or 1

    def _sum(self, node: Node) -> Node:
        """A weighted sum that the format could not hold, less the terms that the file has removed."""
        gone = self.export.by_key.keys() - self.file.by_key.keys()
        terms = [
            (name, weight)
            for name, weight in zip(node.parents, node.weights or (), strict=True)
            if self.source[name].key not in gone
        ]
        return replace(node, parents=tuple(self._name(name) for name, _ in terms), weights=tuple(w for _, w in terms))


def _outweighs(constraint: Constraint, source: Network) -> bool:
    """Whether a fit to this constraint would leave little of an edit."""
    if not constraint.is_study:
        return True
    return bool(constraint.counts.sum(axis=1).max() > OUTWEIGHING * prior_n_of(source, constraint))


def _same_table(before: Network, after: Network, node: Node) -> bool:
    """Whether `node` of `after` has the table that it had, whatever order its parents are listed in."""
    old = before.by_key[node.key]
    then, now = axes_of(before, old), axes_of(after, node)
    if (old.kind, old.weights, then) != (node.kind, node.weights, now):
        return False
    if list(then) == list(now) and np.array_equal(old.table, node.table):
        return True  # the usual case, at one look
    return not node.has_table or bool(_same_rows(before, after, node).all())


def _same_rows(before: Network, after: Network, node: Node) -> NDArray[np.bool_]:
    table = TableDiff(before, after, node)
    least, greatest = table.earlier
    slack = np.minimum(RESAVED * np.maximum(abs(least), 1), RARE * abs(least))
    same = (abs(node.rows - least) <= slack) & (least == greatest)
    return same.all(axis=1) & (not table.removed_outcomes)
