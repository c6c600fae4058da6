// The groups that are folded in a change request's graph. The page's address holds them, as on the graph's own page.

import { folded } from "../graph/subgraphs.js";

export const groupsOf = (nodes) => [...new Set(nodes.map((node) => node.group).filter(Boolean))];

// The graph with these groups folded. A box says how many of its members the request changes, and an arc that stands
// for several is marked as new or removed only if all of them are.
export function withFolds(graph, groups) {
  if (!groups.length) return graph;
  const { nodes, arcs } = folded(graph, groups);
  const boxes = nodes.filter((node) => node.members);
  for (const box of boxes) {
    const changed = box.members.filter((node) => node.note).length;
    if (changed) Object.assign(box, { note: `${changed} changed`, tone: "warning" });
  }
  const boxOf = new Map(boxes.flatMap((box) => box.members.map((node) => [node.name, box.name])));
  const ends = ({ parent, child }) => [parent, child].map((name) => boxOf.get(name) ?? name).join("\0");
  const joined = Map.groupBy(graph.arcs, ends);
  const isMixed = (arc) => joined.get(ends(arc)).some(({ note }) => note !== arc.note);
  return { nodes, arcs: arcs.map((arc) => (isMixed(arc) ? { parent: arc.parent, child: arc.child } : arc)) };
}
