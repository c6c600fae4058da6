// Parts of a graph, as `GraphView.show` takes them.

const [GAP_ACROSS, GAP_DOWN] = [20, 56];

// A node with its parents in rows above it and its children in rows below, each row no wider than `width`.
export function neighbourhood({ nodes, arcs }, centre, width) {
  const step = centre.width + GAP_ACROSS;
  const rowsOf = (end, other) => {
    const names = new Set(arcs.filter((arc) => arc[other] === centre.name).map((arc) => arc[end]));
    const relatives = nodes.filter((node) => names.has(node.name));
    const count = Math.ceil(relatives.length / Math.max(2, Math.floor(width / step)));
    return Object.values(Object.groupBy(relatives, (_, i) => Math.floor((i * count) / relatives.length)));
  };
  const places = new Map();
  let top = 0;
  for (const row of [...rowsOf("parent", "child"), [centre], ...rowsOf("child", "parent")]) {
    row.forEach((node, i) => places.set(node, [(i - (row.length - 1) / 2) * step, top + node.height / 2]));
    top += Math.max(...row.map((node) => node.height)) + GAP_DOWN;
  }
  const drawn = new Set([...places.keys()].map((node) => node.name));
  return {
    nodes: [...places.keys()],
    arcs: arcs.filter((arc) => drawn.has(arc.parent) && drawn.has(arc.child)),
    places,
    centre,
  };
}
