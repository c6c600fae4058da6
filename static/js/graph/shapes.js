// The geometry of boxes and arcs. A node has a centre (x, y), a width, a height and a kind.

const SLANT = 12; // how far the corners of a utility's hexagon are cut, as in graph.css
// The ways to draw an arc, gentlest first: how far it bends to one side, and at what share of its length.
const STRAIGHT = { bend: 0, at: 0.5 };
const BENT = [0.12, 0.18, 0.24, 0.32, 0.4, 0.48].flatMap((bend) =>
  [0.5, 0.15, 0.85].flatMap((at) => [{ bend, at }, { bend: -bend, at }])
);
const WAYS = [STRAIGHT, ...BENT];
const HOPELESS = 3; // an arc behind more boxes than this is bent only at its middle, which saves time in a dense graph

export const inside = (node, x, y, margin = 0) =>
  Math.abs(x - node.x) <= node.width / 2 + margin && Math.abs(y - node.y) <= node.height / 2 + margin;

// Where a line from the node's centre towards (x, y) leaves its box.
function edge(node, x, y, margin) {
  const [dx, dy] = [x - node.x, y - node.y];
  const t = Math.min((node.width / 2 + margin) / Math.abs(dx), (node.height / 2 + margin) / Math.abs(dy), 1);
  return [node.x + dx * t, node.y + dy * t];
}

// A quadratic curve: its start, control point and end.
function curve({ from, to }, { bend, at }) {
  const aside = bend * Math.min(1, 700 / Math.hypot(to.x - from.x, to.y - from.y)); // long arcs do not swing wider
  const x = from.x + (to.x - from.x) * at - (to.y - from.y) * aside;
  const y = from.y + (to.y - from.y) * at + (to.x - from.x) * aside;
  return [...edge(from, x, y, 0), x, y, ...edge(to, x, y, 3)];
}

function points([x0, y0, x1, y1, x2, y2], count) {
  return Array.from({ length: count + 1 }, (_, i) => {
    const [t, s] = [i / count, 1 - i / count];
    return [s * s * x0 + 2 * s * t * x1 + t * t * x2, s * s * y0 + 2 * s * t * y1 + t * t * y2];
  });
}

// An arc that passes behind a box reads as two arcs, so it takes the least bend that avoids the most `obstacles`.
export function route(arc, obstacles) {
  let fewest = Infinity;
  for (const way of arc.twinned ? WAYS.filter(({ bend }) => bend > 0) : WAYS) {
    if (way.at !== 0.5 && fewest > HOPELESS) continue;
    const tried = curve(arc, way);
    const [along, around] = [obstacles.length ? points(tried, 48) : [], hullOf(tried, 6)];
    const hidden = obstacles.filter((node) =>
      node !== arc.from && node !== arc.to && overlaps(node.bounds, around) &&
      along.some(([x, y]) => inside(node, x, y, 6))
    );
    const cost = hidden.length + Math.abs(way.bend) * 2;
    if (cost < fewest) [fewest, arc.curve] = [cost, tried];
    if (!hidden.length) break;
  }
  arc.bounds = hullOf(arc.curve, 0);
}

// A curve gets no nearer to its control point than halfway from each end.
function hullOf([x0, y0, x1, y1, x2, y2], margin) {
  const [xs, ys] = [[x0, x1, x2], [y0, y1, y2]].map(([a, b, c]) => [a, (a + b) / 2, (b + c) / 2, c]);
  return [Math.min(...xs) - margin, Math.min(...ys) - margin, Math.max(...xs) + margin, Math.max(...ys) + margin];
}

// Where an arc's line ends, and the three corners of a head of this length.
export function arrowhead({ curve: [, , x1, y1, x2, y2], directed }, length) {
  const angle = Math.atan2(y2 - y1, x2 - x1);
  const [dx, dy] = directed === false ? [0, 0] : [Math.cos(angle) * length, Math.sin(angle) * length];
  const corner = (side) => [x2 - dx - dy * side, y2 - dy + dx * side];
  return { end: [x2 - dx * 0.8, y2 - dy * 0.8], corners: [[x2, y2], corner(0.42), corner(-0.42)] };
}

// The corners of a utility, from the top left of its box.
export function hexagon({ width, height }) {
  return [[SLANT, 0], [width - SLANT, 0], [width, height / 2], [width - SLANT, height], [SLANT, height], [
    0,
    height / 2,
  ]];
}

export const overlaps = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];

export const boundsOf = ({ x, y, width, height }) => [x - width / 2, y - height / 2, x + width / 2, y + height / 2];

export function distance(arc, x, y) {
  const along = points(arc.curve, 16);
  return Math.min(
    ...along.slice(1).map(([x1, y1], i) => {
      const [x0, y0] = along[i];
      const [dx, dy] = [x1 - x0, y1 - y0];
      const t = Math.max(0, Math.min(1, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1)));
      return Math.hypot(x - x0 - t * dx, y - y0 - t * dy);
    }),
  );
}
