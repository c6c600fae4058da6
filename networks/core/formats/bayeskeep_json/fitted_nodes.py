"""Noticing edits to the nodes that a fit computed, which the next fit would undo, since it starts from `source`.

Fitting again cannot show such an edit: that is slow, and each release may fit a little differently. So a file has two
checksums for each of those nodes, one of its table and one of its other fields.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from hashlib import sha256
from typing import Any

from pydantic_core import to_json

from groundwork.errors import Error
from groundwork.wording import quoted
from networks.core.formats.report import Note, Topic
from networks.core.network import Network
from networks.core.node import DETAILS, Node
from networks.core.origins import Origin, origins_of

_FOLLOWING_THE_TABLE = ("deterministic", "carried")
_UNFITTED = (
    "title",
    "description",
    "position",
    "outcome_titles",
    *(d for d in DETAILS if d not in _FOLLOWING_THE_TABLE),
)


def checksums(node: Node) -> list[str]:
    """Of the table, and of the fields that no fit changes. Single precision lets a tool drop the last digits."""
    stated = {field: value for field, value in _unfitted_fields(node).items() if value}
    parts = node.table.astype("<f4").tobytes(), to_json(stated)
    return [sha256(part).hexdigest()[:12] for part in parts]


def with_edits_kept(source: Network, fitted: Iterable[Node], written: Mapping[str, tuple[str, str]]) -> Network:
    """The source, with any title or other field that was edited in its fitted node. An edited table is refused.

    `written` has the checksums with which the `fitted` nodes were written, if the file has any.
    """
    edited = []
    for node in (node for node in fitted if node.name in written):
        (table, fields), (table_then, fields_then) = checksums(node), written[node.name]
        if table != table_then:
            raise Error(
                f'The file changes the table of "{node.name}", which was computed to meet its constraints, so the next '
                "fit would undo the edit. Undo it in the file, and restate a constraint or edit the source’s table "
                "in a change request instead."
            )
        if fields != fields_then and node.name in source:
            edited.append(replace(source[node.name], **_unfitted_fields(node)))
    return source.with_nodes(edited)


def notes_on_differences(network: Network) -> Iterator[Note]:
    """A note if tables differ from the source's where no fit set them. That needs no checksums."""
    if names := [node.name for node in network.source if _differs_unfitted(network[node.name], node)]:
        message = (
            f'{quoted(names)} has other numbers under "source" than under "nodes", where no fit set them. '
            'Those under "source" take their place when the network is fitted again.'
        )
        yield Note(Topic.INTERPRETED, message, tuple(names))


def _unfitted_fields(node: Node) -> dict[str, Any]:
    return {field: getattr(node, field) for field in _UNFITTED}


def _differs_unfitted(fitted: Node, source: Node) -> bool:
    if fitted is source or fitted.parents != source.parents or fitted.table.shape != source.table.shape:
        return False
    return bool(((abs(fitted.table - source.table) > 1e-9) & (origins_of(fitted.origins) != Origin.FITTED)).any())
