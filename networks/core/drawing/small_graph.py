"""A small drawing of some nodes and arcs in colours, for reviews and checks. `networks/drawing.html` shows it.

It is laid out afresh, so a few nodes from all over a large network come out side by side.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from propcache import cached_property

from networks.core.drawing.layers import Size, layered

HEIGHT, NOTE = 38, 18


@dataclass(frozen=True)
class Box:
    name: str
    label: str
    kind: str = "chance"
    tone: str = ""
    """One of the stylesheet's tones: success, warning, error, info, violet or accent."""
    note: str = ""
    """A word or two under the label, so that colour alone carries no meaning."""
    url: str = ""

    @property
    def size(self) -> Size:
        width = 32 + max(8.5 * len(self.label), 7 * len(self.note))
        return min(max(width, 130), 260), HEIGHT + NOTE * bool(self.note)


@dataclass(frozen=True)
class Arc:
    parent: str
    child: str
    tone: str = ""
    note: str = ""
    dashed: bool = False
    directed: bool = True


@dataclass(frozen=True)
class Drawing:
    boxes: Sequence[Box]
    arcs: Sequence[Arc]

    @cached_property
    def json(self) -> str:
        sizes = {box.name: box.size for box in self.boxes}
        centres = layered(sizes, [(arc.parent, arc.child) for arc in self.arcs if arc.directed])
        nodes = [
            asdict(box) | dict(zip(("x", "y", "width", "height"), centres[box.name] + sizes[box.name], strict=True))
            for box in self.boxes
        ]
        return json.dumps({"nodes": nodes, "arcs": [asdict(arc) for arc in self.arcs]})

    @property
    def noted_arcs(self) -> list[str]:
        """In words, for those who cannot see the drawing."""
        labels = {box.name: box.label for box in self.boxes}
        return [
            f"{labels[arc.parent]} {'to' if arc.directed else 'and'} {labels[arc.child]}: {arc.note}"
            for arc in self.arcs
            if arc.note
        ]
