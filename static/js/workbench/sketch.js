// Shows gestures on a drawing before the server has answered. It checks nothing: the server's drawing replaces it.

const [WIDTH, HEADING, BAR] = [184, 36, 20]; // as in networks/core/drawing/positions.py
const NEW = { tone: "success", note: "new" };
const REMOVED = { tone: "error", note: "removed", dashed: true };

// Whether gestures can act on a node or an arc. A folded group's box is neither.
export const isLive = (thing) => Boolean(thing) && thing.note !== "removed" && !thing.members;

export const boxAt = ([x, y], outcomes = 2) => ({ x, y, width: WIDTH, height: HEADING + BAR * Math.max(outcomes, 1) });

// A copy of the drawing's nodes and arcs, with the gestures done.
export function sketched({ drawing: { nodes, arcs, scale, mostBars }, gestures }) {
  nodes = nodes.map((node) => ({ ...node, outcomeLabels: node.outcomeLabels ?? node.outcomes }));
  arcs = arcs.map((arc) => ({ ...arc }));
  const named = (name) => nodes.find((node) => node.name === name && isLive(node));
  const between = (parent, child) => arcs.find((arc) => arc.parent === parent && arc.child === child);
  const without = (things, goes) =>
    things.flatMap((thing) => (!goes(thing) ? [thing] : thing.note === "new" ? [] : [{ ...thing, ...REMOVED }]));

  function setOutcomes(node, outcomes) {
    const bars = ({ length }) => Math.min(length || 1, mostBars);
    const outcomeLabels = outcomes.map((name) => node.outcomeLabels[node.outcomes.indexOf(name)] ?? name);
    Object.assign(node, {
      outcomes,
      outcomeLabels,
      height: node.height + BAR * (bars(outcomes) - bars(node.outcomes)),
    });
  }

  const effects = {
    add_node({ node: name, kind, outcomes, position, parents = [] }) {
      if (nodes.some((node) => node.name === name)) return;
      const box = boxAt(position.map((at) => at * scale), outcomes.length);
      const words = { name, label: name, title: "", lines: 1, outcomes, outcomeLabels: outcomes };
      nodes.push({ ...words, ...box, ...NEW, kind, hasTable: kind !== "decision" });
      for (const parent of parents) effects.add_arc({ parent, child: name });
    },
    add_arc({ parent, child }) {
      if (!named(parent) || !named(child) || isLive(between(parent, child))) return;
      arcs.push({ parent, child, ...NEW, dashed: named(child).kind === "decision" });
    },
    remove_arc: ({ parent, child }) => (arcs = without(arcs, (arc) => arc === between(parent, child))),
    reverse_arc: ({ parent, child }) => Object.assign(between(parent, child) ?? {}, { parent: child, child: parent }),
    remove_node({ node: name }) {
      arcs = without(arcs, (arc) => arc.parent === name || arc.child === name);
      nodes = without(nodes, (node) => node.name === name);
    },
    rename_node({ to }, node) {
      if (nodes.some(({ name }) => name === to)) return;
      for (const arc of arcs) for (const end of ["parent", "child"]) if (arc[end] === node.name) arc[end] = to;
      Object.assign(node, { name: to, label: node.title || to });
    },
    edit_node({ position, title, outcome_titles: titles }, node) {
      if (position) [node.x, node.y] = position.map((at) => at * scale);
      if (title !== undefined) Object.assign(node, { title, label: title || node.name });
      const labels = new Map(Object.entries(titles ?? {}));
      node.outcomeLabels = node.outcomes.map((name, i) => labels.get(name) ?? node.outcomeLabels[i]);
    },
    add_outcomes: ({ outcomes }, node) => setOutcomes(node, [...node.outcomes, ...outcomes]),
    remove_outcome: ({ outcome }, node) => setOutcomes(node, node.outcomes.filter((name) => name !== outcome)),
    rename_outcome: ({ outcome, to }, node) => setOutcomes(node, node.outcomes.map((o) => (o === outcome ? to : o))),
    reorder_outcomes: ({ outcomes }, node) => setOutcomes(node, outcomes),
    set_outcomes: ({ outcomes }, node) => setOutcomes(node, outcomes),
    set_colour: ({ nodes: names, colour }) => names.forEach((name) => Object.assign(named(name) ?? {}, { colour })),
    set_group: ({ nodes: names, group }) => names.forEach((name) => Object.assign(named(name) ?? {}, { group })),
  };
  for (const gesture of gestures) {
    const node = named(gesture.node);
    if (node || !gesture.node || gesture.op === "add_node") effects[gesture.op]?.(gesture, node);
  }
  const drawn = new Set(nodes.map((node) => node.name));
  return { nodes, arcs: arcs.filter((arc) => drawn.has(arc.parent) && drawn.has(arc.child)) };
}
