"""The list of the six fitting methods, which share one core and differ in which constraints get an added node."""

from dataclasses import dataclass
from enum import Enum, auto

from groundwork.errors import Error
from groundwork.wording import quoted


class Nodes(Enum):
    """Which constraints get added nodes."""

    NONE = auto()
    NEEDED = auto()
    ALL = auto()


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    summary: str
    nodes: Nodes
    merges: bool = False
    factorizes: bool = False
    smooths: bool = False


METHODS = {
    method.name: method
    for method in (
        Method(
            "addnode-eipfp",
            "AddNode + E-IPFP",
            "Changes tables where that disturbs the network little, and adds a node for each other constraint.",
            Nodes.NEEDED,
        ),
        Method(
            "addnode-merge",
            "AddNode + Merge",
            "Changes tables where that disturbs the network little, and adds one node for all other constraints.",
            Nodes.NEEDED,
            merges=True,
        ),
        Method(
            "addnode-factorization",
            "AddNode + Factorization",
            "Splits constraints into independent parts, and adds one smaller node for the parts that need it.",
            Nodes.NEEDED,
            merges=True,
            factorizes=True,
        ),
        Method(
            "addnode",
            "AddNode",
            "Changes no table, and gives each constraint a node. No method meets joint constraints with less change.",
            Nodes.ALL,
        ),
        Method(
            "eipfp",
            "E-IPFP",
            "Changes tables only, even if that distorts them, and fails where the arcs cannot hold the constraints.",
            Nodes.NONE,
        ),
        Method(
            "eipfp-smooth",
            "E-IPFP-SMOOTH",
            "Changes tables only, and settles for a compromise that does not meet the constraints exactly.",
            Nodes.NONE,
            smooths=True,
        ),
    )
}


def method_named(name: object) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise Error(f'There is no method "{name}". Use {quoted(METHODS, "or")}.')
    return METHODS[name]
