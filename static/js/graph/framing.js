// Where to start in a graph that is too large to read whole.

const MOST_TRIED = 200;

const within = (box, frame) => box[0] >= frame[0] && box[1] >= frame[1] && box[2] <= frame[2] && box[3] <= frame[3];

// The smallest box around the nodes.
export function boundsOfAll(nodes) {
  const edge = (i, pick) => nodes.reduce((most, node) => pick(most, node.bounds[i]), nodes[0].bounds[i]);
  return [edge(0, Math.min), edge(1, Math.min), edge(2, Math.max), edge(3, Math.max)];
}

// The centre of a window of this size that shows the most: a node counts for one, and a little more for each arc.
// Only windows around the best connected nodes are tried, so the work grows no faster than the graph.
export function busiestPart(nodes, arcs, width, height) {
  const weights = new Map(nodes.map((node) => [node, 1]));
  for (const { from, to } of arcs) for (const end of [from, to]) weights.set(end, weights.get(end) + 0.25);
  const hubs = nodes.toSorted((a, b) => weights.get(b) - weights.get(a)).slice(0, MOST_TRIED);
  const parts = hubs.map((hub) => {
    const frame = [hub.x - width / 2, hub.y - height / 2, hub.x + width / 2, hub.y + height / 2];
    const held = nodes.filter((node) => node === hub || within(node.bounds, frame));
    return { held, weight: held.reduce((sum, node) => sum + weights.get(node), 0) };
  });
  const [left, top, right, bottom] = boundsOfAll(parts.reduce((a, b) => (b.weight > a.weight ? b : a)).held);
  return [(left + right) / 2, (top + bottom) / 2];
}
