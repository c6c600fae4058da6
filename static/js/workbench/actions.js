// What can be done on the graph, alike by pointer, by key and from the inspector. Each action ends in gestures.

import { boundsOf, overlaps } from "../graph/shapes.js";
import { boxAt, isLive } from "./sketch.js";

const IS_LIST = /->|→|: |\((chance|decision|utility)\)$/; // text that says more than a name

export class Actions {
  // `ask` opens the typing box, and `usualOutcomes()` gives the outcomes that are chosen for new nodes.
  constructor(bench, ask, usualOutcomes) {
    Object.assign(this, { bench, view: bench.view, ask, usualOutcomes });
  }

  addNode(kind, at = this.#freePlace(), parent = null) {
    const label = `Name of the new ${kind === "chance" ? "node" : kind}`;
    this.ask({ at, label }, (name) => name && this.#addNamed(name, kind, at, parent));
  }

  #addNamed(name, kind, at, parent) {
    const { bench } = this;
    const [position, outcomes] = [bench.position(at), this.usualOutcomes()];
    if (kind === "chance" && !parent && IS_LIST.test(name)) {
      return bench.make([{ op: "paste", text: name, outcomes, position }], at);
    }
    const parents = parent ? [parent.name] : [];
    const added = { op: "add_node", node: name, kind, outcomes: kind === "utility" ? [] : outcomes, position, parents };
    bench.make([added], at, [name]);
  }

  paste(text) {
    if (text.trim()) this.bench.make([{ op: "paste", text, outcomes: this.usualOutcomes() }], this.#middle(), []);
  }

  addArc(parent, child, at = child) {
    this.bench.make([{ op: "add_arc", parent: parent.name, child: child.name }], at);
  }

  // Asks for the child by name. A name that no node has adds one.
  askForArc(parent) {
    const others = this.bench.liveNodes.filter((node) => node.name !== parent.name);
    const at = { x: parent.x, y: parent.y + parent.height / 2 + 24 };
    this.ask({ at, label: "Arc to", suggestions: others.map((node) => node.label) }, (text) => {
      const child = others.find((node) => node.label === text) ?? others.find((node) => node.name === text);
      if (child) this.addArc(parent, child, parent);
      else if (text) this.#addNamed(text, "chance", this.#freePlace({ x: parent.x, y: at.y + 80 }), parent);
    });
  }

  reverse({ parent, child, to }) {
    this.bench.make([{ op: "reverse_arc", parent, child }], to);
    this.bench.choose({ parent: child, child: parent });
  }

  // The word that is edited in place is the one that shows: the title if there is one, and otherwise the name.
  askForLabel(node) {
    const at = { x: node.x, y: node.bounds[1] + 16 };
    const [label, value] = node.title ? ["Title", node.title] : ["Name", node.name];
    this.ask({ at, label, value }, (text) => (node.title ? this.setTitle(node, text) : this.rename(node, text)));
  }

  rename(node, to) {
    if (to && to !== node.name) this.bench.make([{ op: "rename_node", node: node.name, to }], node, [to]);
  }

  setTitle(node, title) {
    if (title !== node.title) this.#about(node, "edit_node", { title });
  }

  askForOutcome(node, bar) {
    const { outcome } = bar.dataset;
    const at = { x: node.x, y: node.bounds[1] + bar.offsetTop + bar.offsetHeight / 2 };
    const value = node.outcomeLabels[node.outcomes.indexOf(outcome)];
    this.ask({ at, label: "Outcome", value }, (text) => this.relabelOutcome(node, outcome, text));
  }

  // An outcome that is left without a word is removed.
  relabelOutcome(node, outcome, text) {
    const label = node.outcomeLabels[node.outcomes.indexOf(outcome)];
    if (text === label) return;
    if (!text) this.#about(node, "remove_outcome", { outcome });
    else if (label === outcome) this.#about(node, "rename_outcome", { outcome, to: text });
    else this.#about(node, "edit_node", { outcome_titles: { [outcome]: text } });
  }

  askForNewOutcome(node) {
    const at = { x: node.x, y: node.bounds[3] + 14 };
    if (node.outcomes.length) this.ask({ at, label: "New outcome" }, (text) => this.addOutcome(node, text));
  }

  addOutcome(node, name) {
    if (name) this.#about(node, "add_outcomes", { outcomes: [name] });
  }

  raiseOutcome(node, outcome) {
    const at = node.outcomes.indexOf(outcome);
    this.#about(node, "reorder_outcomes", {
      outcomes: node.outcomes.toSpliced(at - 1, 2, outcome, node.outcomes[at - 1]),
    });
  }

  setOutcomes(node, outcomes) {
    this.#about(node, "set_outcomes", { outcomes });
  }

  // Sets the "colour" or the "group" of the chosen nodes.
  mark(field, value) {
    const nodes = this.bench.chosenNodes.filter(isLive);
    this.bench.make([{ op: `set_${field}`, nodes: nodes.map((node) => node.name), [field]: value }], nodes[0]);
  }

  // Stores where these nodes are, or would be a step further.
  move(nodes, [dx, dy] = [0, 0]) {
    const position = ({ x, y }) => this.bench.position({ x: x + dx, y: y + dy });
    this.bench.make(nodes.map((node) => ({ op: "edit_node", node: node.name, position: position(node) })), nodes[0]);
  }

  removeChosen() {
    const { chosenArc: arc, chosenNodes } = this.bench;
    const nodes = chosenNodes.filter(isLive);
    if (isLive(arc)) this.bench.make([{ op: "remove_arc", parent: arc.parent, child: arc.child }], arc.to, []);
    else this.bench.make(nodes.map((node) => ({ op: "remove_node", node: node.name })), nodes[0], []);
  }

  #about(node, op, fields) {
    this.bench.make([{ op, node: node.name, ...fields }], node);
  }

  #middle() {
    const [left, top, right, bottom] = this.view.camera.bounds;
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
  }

  // The nearest place to a point where a new node would cover no other.
  #freePlace({ x, y } = this.#middle()) {
    for (let ring = 0;; ring++) {
      for (let step = 0; step < 16; step++) {
        const angle = (step * Math.PI) / 8;
        const box = boxAt([x + 75 * ring * Math.cos(angle), y + 45 * ring * Math.sin(angle)], 5);
        const around = boundsOf({ ...box, width: box.width + 40 });
        if (!this.bench.graph.nodes.some((node) => overlaps(boundsOf(node), around))) return box;
      }
    }
  }
}
