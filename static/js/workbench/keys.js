// Drawing with the keyboard. A key acts on the node that has the focus, or else on what is chosen.

import { STEPS } from "../graph/moving.js";
import { isLive } from "./sketch.js";

export function keyGestures(root, bench, actions, takeStep) {
  const { view } = bench;
  const isTyping = ({ target }) => target.matches("input, textarea, select");

  function actionFor({ key, target, shiftKey }) {
    const focused = view.nodeOf(target);
    const node = focused ?? bench.chosenNodes.at(-1);
    const bar = target.closest("[data-outcome]");
    const withChoice = (action) => () => {
      if (focused && !bench.chosenNodes.includes(focused)) bench.choose(focused);
      action();
    };
    if (key === "Escape") return () => bench.choose(null);
    if (key === "f" && node?.group) return () => bench.toggleFold(node);
    if (!bench.mayEdit || (focused?.members && key !== "n")) return null;
    if (key === "n") return () => actions.addNode("chance");
    if (key === "Delete" || key === "Backspace") {
      if (bar && isLive(node)) return () => actions.relabelOutcome(node, bar.dataset.outcome, "");
      return bench.chosenArc ? () => actions.removeChosen() : withChoice(() => actions.removeChosen());
    }
    if (!isLive(node)) return null;
    if (key === "F2" || key === "Enter") {
      return withChoice(() => (bar ? actions.askForOutcome(node, bar) : actions.askForLabel(node)));
    }
    if (key === "a") return withChoice(() => actions.askForArc(node));
    if (key === "o") return withChoice(() => actions.askForNewOutcome(node));
    return shiftKey && key in STEPS && withChoice(() => actions.move(bench.chosenNodes.filter(isLive), STEPS[key]));
  }

  view.surface.addEventListener("keydown", (event) => {
    const action = !event.ctrlKey && !event.metaKey && !event.altKey && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || isTyping(event) || !["y", "z"].includes(key)) return;
    event.preventDefault();
    takeStep(key === "y" || event.shiftKey ? "redo" : "undo");
  });
  document.addEventListener("paste", (event) => {
    if (!bench.mayEdit || !root.contains(document.activeElement) || isTyping(event)) return;
    actions.paste(event.clipboardData.getData("text"));
  });
}
