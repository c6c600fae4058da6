"""Decides where a network's nodes are drawn. Positions are worked out once, and stored with the nodes.

Other tools draw smaller boxes than ours, so their positions would make ours overlap. The stored positions stay as
they are, for the way back to those tools. The drawing scales them, and nudges the few boxes that still overlap.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count, product
from math import ceil, cos, inf, sin, tau
from statistics import fmean

import numpy as np
from scipy.spatial import KDTree

from networks.core.drawing.layers import GAP_DOWN, Point, Size, layered
from networks.core.network import Network
from networks.core.node import Node

WIDTH, HEADING, LINE, MOST_LINES, BAR, MOST_BARS = 184, 36, 16, 5, 20, 6
"""A box in pixels, as `graph.css` draws it."""
MARGIN = 16
FEW = 100
"""How many boxes are placed one at a time. More get a layout of their own, below the rest."""
LEAST_COVERED = 0.25
"""The least share of the middle of a small drawing that boxes should cover."""

_FARTHEST = 1e7
_BETWEEN_WORDS = re.compile(r"(?<=[ _-])|(?<=[a-z])(?=[A-Z])")  # as in static/js/graph/labels.js


@dataclass(frozen=True)
class Arrangement:
    centres: dict[str, Point]
    """In the drawing, where no boxes overlap."""
    scale: float
    """Divide a point in the drawing by this to get a position to store."""
    lines: dict[str, int]
    """The `label_lines` of each node."""

    def position(self, name: str) -> Point:
        x, y = self.centres[name]
        return float(round(x / self.scale, 3)), float(round(y / self.scale, 3))


def box(node: Node, lines: int = 0) -> Size:
    """Give the `label_lines` if they are known."""
    heading = HEADING + LINE * ((lines or label_lines(node)) - 1)
    return WIDTH, heading + BAR * (min(node.width, MOST_BARS) + node.is_numeric)


def label_lines(node: Node) -> int:
    """How many lines the label needs in a wide font. Capitals are wider."""
    label = node.label
    letters, lines, used = 16 if label.isupper() else 18, 0, inf
    if len(label) <= letters:
        return 1
    for word in _BETWEEN_WORDS.split(label):
        if used + (length := len(word.strip())) <= letters:
            used += len(word)
        else:
            taken = ceil(length / letters)
            lines, used = lines + taken, len(word) - letters * (taken - 1)
    return min(lines, MOST_LINES)


def laid_out(network: Network) -> Network:
    """The network with a position for each node of its source. Those that it has are kept, unless all are one."""
    source = network.source
    known = _positions(source)
    if len(known) == len(source.nodes):
        return network
    drawn = arranged(source)
    positions = {name: drawn.position(name) for name in drawn.centres if name not in known}
    placed = source.with_nodes(replace(source[name], position=position) for name, position in positions.items())
    if network is source:
        return placed
    fitted = network.with_nodes(replace(network[name], position=position) for name, position in positions.items())
    return replace(fitted, fitted_from=placed)


def arranged(network: Network) -> Arrangement:
    """Where each box goes in the drawing: as near its stored position as it can be without overlapping another."""
    lines = {node.name: label_lines(node) for node in network}
    sizes = {name: box(node, lines[name]) for name, node in network.nodes.items()}
    known = _positions(network)
    scale = _scale(known, sizes)
    scaled = {name: (x * scale, y * scale) for name, (x, y) in known.items()}
    canvas = _Canvas()
    crowded = {name: centre for name, centre in scaled.items() if not canvas.put(name, centre, sizes[name])}
    return Arrangement(_with_the_rest(canvas, network, crowded), scale, lines)


def arranged_after(base: Network, drawn: Arrangement, network: Network) -> Arrangement:
    """The arrangement of a network that is being edited, in which no box moves unless it was moved.

    `drawn` is the arrangement of `base`. A box that was put somewhere is drawn just there, even over another.
    """
    centres, lines = {}, {}
    for node in network:
        old = base.by_key.get(node.key)
        lines[node.name] = drawn.lines[node.name] if old is node else label_lines(node)
        if old and old.position == node.position:
            centres[node.name] = drawn.centres[old.name]
        elif node.position:
            x, y = (max(-_FARTHEST, min(at, _FARTHEST)) * drawn.scale for at in node.position)
            centres[node.name] = x, y
    if len(centres) == len(network.nodes):
        return Arrangement(centres, drawn.scale, lines)
    canvas = _Canvas()
    for name, centre in centres.items():
        canvas.add(name, centre, box(network[name], lines[name]))
    return Arrangement(_with_the_rest(canvas, network, {}), drawn.scale, lines)


def _with_the_rest(canvas: "_Canvas", network: Network, wanted: Mapping[str, Point]) -> dict[str, Point]:
    """The centres on the canvas, and one for each other node, which is near its `wanted` place or its neighbours."""
    if len(canvas.centres) == len(network.nodes):
        return canvas.centres
    rest = {name: box(network[name]) for name in network.order if name not in canvas.centres}
    if not canvas.centres or len(rest) > FEW:
        return canvas.centres | _below(canvas.centres, network, rest)
    for name, size in rest.items():
        centre = wanted.get(name) or _beside_neighbours(network, name, canvas.centres)
        next(point for point in _around(centre) if canvas.put(name, point, size))
    return canvas.centres


def _positions(network: Network) -> dict[str, Point]:
    known = {node.name: node.position for node in network if node.position}
    if len(known) > 1 and len(set(known.values())) == 1:
        return {}
    xs, ys = np.clip(list(known.values()), -_FARTHEST, _FARTHEST).reshape(-1, 2).T.tolist()
    return dict(zip(known, zip(xs, ys, strict=True), strict=True))


def _scale(positions: Mapping[str, Point], sizes: Mapping[str, Size]) -> float:
    """The zoom that parts nine boxes in ten from their neighbours. One crowded pair must not blow up the drawing."""
    distinct = {point: sizes[name] for name, point in positions.items()}
    if len(distinct) < 2:
        return 1.0
    points, boxes = np.array(list(distinct)), np.array(list(distinct.values())) + MARGIN
    nearest = KDTree(points / boxes.mean(axis=0)).query(points / boxes.mean(axis=0), min(len(points), 9), p=np.inf)[1]
    others = np.asarray(nearest)[:, 1:]
    apart = np.maximum(abs(points[others] - points[:, None]), 1e-3)
    needed = ((boxes[others] + boxes[:, None]) / 2 / apart).min(axis=2).max(axis=1)
    parting = min(np.quantile(needed, 0.9), 2 * np.median(needed))
    # Nodes that sit in tight pairs are parted by nudging, if zooming would leave the rest far out of each other's view.
    area = np.maximum(np.subtract(*np.quantile(points, [0.9, 0.1], axis=0)), 1e-3).prod()
    compact = np.sqrt(boxes.prod(axis=1).sum() / (LEAST_COVERED * area)) if len(points) <= FEW else parting
    return float(max(1, parting / 3, min(parting, compact)))


class _Canvas:
    """The boxes put down so far, filed in a grid so that a new one is compared with its neighbours alone."""

    CELL = max(WIDTH, HEADING + LINE * (MOST_LINES - 1) + BAR * (MOST_BARS + 1)) + MARGIN
    GAP = MARGIN - 1e-3  # boxes that scaling has only just parted are apart, whatever the rounding

    def __init__(self) -> None:
        self.centres: dict[str, Point] = {}
        self._cells: dict[tuple[int, int], list[tuple[Point, Size]]] = defaultdict(list)

    def put(self, name: str, centre: Point, size: Size) -> bool:
        """Puts the box down if there is room."""
        (x, y), width, height = centre, size[0] + 2 * self.GAP, size[1] + 2 * self.GAP
        column, row = int(x // self.CELL), int(y // self.CELL)
        for cell in product((column, column - 1, column + 1), (row, row - 1, row + 1)):
            for (its_x, its_y), (its_width, its_height) in self._cells.get(cell, ()):
                if 2 * abs(x - its_x) < width + its_width and 2 * abs(y - its_y) < height + its_height:
                    return False
        self.add(name, centre, size)
        return True

    def add(self, name: str, centre: Point, size: Size) -> None:
        self._cells[int(centre[0] // self.CELL), int(centre[1] // self.CELL)].append((centre, size))
        self.centres[name] = centre


def _beside_neighbours(network: Network, name: str, centres: Mapping[str, Point]) -> Point:
    """A place for a new node: below its parents and above its children, or below everything if it has neither."""
    parents = [centres[parent] for parent in network[name].parents if parent in centres]
    children = [centres[child] for child in network.children[name] if child in centres]
    step = box(network[name])[1] + GAP_DOWN + BAR
    heights = [max(y for _, y in parents) + step] if parents else []
    heights += [min(y for _, y in children) - step] if children else []
    if not heights:
        return min(x for x, _ in centres.values()), max(y for _, y in centres.values())
    return fmean(x for x, _ in parents + children), fmean(heights)


def _around(centre: Point) -> Iterator[Point]:
    """Points in ever wider rings, which are flat because a box is better moved sideways than out of its layer."""
    yield centre
    for ring in count(1):
        radius = 3 * ring * (ring + 4)
        for step in range(24):
            yield centre[0] + round(2 * radius * cos(tau * step / 24)), centre[1] + round(radius * sin(tau * step / 24))


def _below(centres: Mapping[str, Point], network: Network, sizes: Mapping[str, Size]) -> dict[str, Point]:
    arcs = [(parent, name) for name in sizes for parent in network[name].parents if parent in sizes]
    block = layered(sizes, arcs)
    left = min((x for x, _ in centres.values()), default=WIDTH)
    top = max((y for _, y in centres.values()), default=-_Canvas.CELL / 2) + _Canvas.CELL
    dx, dy = left - min(x for x, _ in block.values()), top - min(y for _, y in block.values())
    return {name: (x + dx, y + dy) for name, (x, y) in block.items()}
