// Drawing with a pointer. A node that is dragged moves, unless it is dropped on another, which adds an arc.

import { inside, route } from "../graph/shapes.js";
import { isLive } from "./sketch.js";

export function pointerGestures(bench, actions) {
  const { view } = bench;
  const pointOf = (event) => {
    const [x, y] = view.camera.point(event);
    return { x, y, width: 0, height: 0 };
  };
  let drag = null;

  bench.grab = (event) => {
    const node = view.at(event);
    if (!bench.mayEdit || !isLive(node) || node.curve) return null;
    if (event.pointerType === "touch" && !bench.chosenNodes.includes(node)) return null; // A finger pans.
    const isArc = event.target.matches(".handle");
    const nodes = bench.chosenNodes.includes(node) ? bench.chosenNodes.filter(isLive) : [node];
    const [start, homes] = [pointOf(event), nodes.map(({ x, y }) => [x, y])];
    return (_dx, _dy, event) => {
      const point = pointOf(event);
      const isUnder = (other) => (isLive(other) || other.members) && other !== node && inside(other, point.x, point.y);
      const target = isArc || nodes.length === 1 ? view.nodes.findLast(isUnder) : undefined;
      const [dx, dy] = isArc || target ? [0, 0] : [point.x - start.x, point.y - start.y];
      nodes.forEach((moved, i) => view.move(moved, homes[i][0] + dx, homes[i][1] + dy));
      drag = { node, nodes, target, point, isArc };
    };
  };

  view.addEventListener("drawn", () => {
    if (!drag || !(drag.isArc || drag.target)) return;
    const arc = { from: drag.node, to: drag.target ?? drag.point };
    route(arc, []);
    view.painter.arcs([arc], { tone: "accent" });
  });

  view.surface.addEventListener("pointerup", () => {
    if (!drag) return;
    const { node, nodes, target, point, isArc } = drag;
    drag = null;
    if (target?.members) actions.askForArc(node);
    else if (target) actions.addArc(node, target);
    else if (!isArc) actions.move(nodes);
    else if (!inside(node, point.x, point.y, 30)) actions.addNode("chance", point, node);
    bench.show(true);
  });
  view.surface.addEventListener("pointercancel", () => ((drag = null), bench.show(true)));

  view.surface.addEventListener("click", (event) => {
    const thing = event.detail ? view.at(event) : view.nodeOf(event.target);
    if (thing?.members) return bench.toggleFold(thing);
    bench.choose(thing, event.shiftKey);
    // After a click anywhere on a card, Delete removes the node and not an outcome.
    if (event.detail) thing?.card?.querySelector(".heading").focus({ preventScroll: true });
    if (event.target.matches(".grow-outcomes")) actions.askForNewOutcome(thing);
  });

  view.surface.addEventListener("dblclick", (event) => {
    const thing = view.at(event);
    const bar = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-outcome]");
    if (!bench.mayEdit || event.target.matches(".grow-outcomes")) return;
    if (!thing || thing.curve) actions.addNode("chance", pointOf(event));
    else if (isLive(thing)) bar ? actions.askForOutcome(thing, bar) : actions.askForLabel(thing);
  });
}
