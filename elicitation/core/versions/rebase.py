"""Rebasing: the same operations, said for a newer version.

Most pairs of changes simply compose. Two kinds do not. An operation may need something that is gone: that is an
*obstacle*, and the operation cannot go along. Or both sides set the same thing: that is an *overlap*, and the
request can go along only by overruling the other side, which takes somebody's word.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from elicitation.core.operations import read_operations
from elicitation.core.perform import perform
from elicitation.core.versions.overlaps import Overlaps
from elicitation.core.versions.translation import Successors, Translation
from groundwork.errors import Error
from groundwork.shapes import Json
from networks.core.network import Network

KeyedRow = tuple[str, Mapping[str, str]]
"""A node's key, and its parents' keys with those of their outcomes."""


@dataclass(frozen=True)
class Rebased:
    operations: list[Json]
    """Of no use if there are obstacles."""
    obstacles: list[str]
    overlaps: list[str]


def rebase(
    operations: Sequence[Json],
    old: Network,
    new: Network,
    successors: Successors = lambda *_: (),
    answered: Iterable[KeyedRow] = (),
) -> Rebased:
    """`answered` lists the rows that experts have given whole, and that would therefore replace the newer ones."""
    read = read_operations(operations)
    translation = Translation(old.source, new.source, perform(old, read).network, successors)
    overlaps = Overlaps(old, new, translation)
    rebased, obstacles = list(operations), []
    # Constraints are stated in the names that hold once all the other operations are done.
    for index in sorted(range(len(read)), key=lambda index: read[index].op == "integrate"):
        try:
            overlaps.look_at(read[index])
            rebased[index] = translation.of(read[index].model_dump(mode="json", exclude_defaults=True))
        except Error as error:
            obstacles.append(f"Operation {index + 1} cannot be done ({read[index]}). {error}")
    for key, given in answered:
        overlaps.claim_rows(key, given)
    if not obstacles:
        try:
            perform(new, read_operations(rebased))
        except Error as error:
            obstacles.append(str(error))
    return Rebased(rebased, obstacles, overlaps.sentences())
