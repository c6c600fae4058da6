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

// The name of a folded group's box. No node's name has a line break.
export const boxName = (group) => `\n${group}`;

// The box stands where the member nearest the group's middle did, so it covers no other node.
function boxOf(group, members) {
  const [x, y] = ["x", "y"].map((axis) => members.reduce((sum, node) => sum + node[axis], 0) / members.length);
  const away = (node) => Math.hypot(node.x - x, node.y - y);
  const middle = members.reduce((a, b) => (away(b) < away(a) ? b : a));
  const lines = Math.min(Math.ceil(group.length / 16), 3);
  return {
    ...{ name: boxName(group), label: group, kind: "group", group, members, outcomes: [], lines },
    ...{ x: middle.x, y: middle.y, width: middle.width, height: 40 + 16 * lines },
    colour: members.every((node) => node.colour === middle.colour) ? middle.colour : "",
  };
}

// The graph with one box for each of these groups, which takes over its members' arcs.
export function folded({ nodes, arcs }, groups) {
  const members = Map.groupBy(nodes.filter((node) => groups.includes(node.group)), (node) => node.group);
  const boxes = [...members].map((entry) => boxOf(...entry));
  const inside = new Map(boxes.flatMap((box) => box.members.map((node) => [node.name, box.name])));
  const joined = new Map();
  for (const arc of arcs) {
    const [parent, child] = [arc.parent, arc.child].map((name) => inside.get(name) ?? name);
    if (parent !== child) joined.set(`${parent}\0${child}`, { ...arc, parent, child });
  }
  return { nodes: [...nodes.filter((node) => !inside.has(node.name)), ...boxes], arcs: [...joined.values()] };
}
