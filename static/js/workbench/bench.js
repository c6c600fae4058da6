// The graph of a change request: what it shows, what is chosen in it, and the way from a gesture to the outbox.

import { makeCard } from "../graph/cards.js";
import { positionOf } from "../graph/moving.js";
import { element, GraphView } from "../graph/view.js";
import { groupsOf, withFolds } from "./folds.js";
import { isLive, sketched } from "./sketch.js";

const LOOK = [
  "label",
  "lines",
  "kind",
  "outcomes",
  "outcomeLabels",
  "colour",
  "group",
  "constrained",
  "numeric",
  "unit",
  "note",
];

// It sends the event "shown" after the graph or the choice has changed.
export class Bench extends EventTarget {
  mayEdit = false;
  choice = { names: [], arc: null }; // the chosen nodes' names, or an arc's `parent` and `child`
  folds = new URLSearchParams(location.search).getAll("fold"); // never the group of anything that is chosen
  graph; // all the nodes and arcs, folded away or not
  #shown = null;
  #isHeld = false;
  #cards = new Map();

  constructor(frame, outbox) {
    super();
    Object.assign(this, { frame, outbox });
    this.graph = sketched(outbox.expected);
    const wanted = new URLSearchParams(location.search).get("node");
    const opened = this.graph.nodes.find((node) => node.name === wanted);
    if (opened) this.choice.names = [wanted];
    const graph = withFolds(this.graph, this.folds = this.#validFolds());
    this.view = new GraphView(frame, { ...graph, centre: opened ?? graph.nodes.find((node) => node.note) }, {
      card: (node) => this.#card(node),
      grab: (event) => this.grab?.(event),
      readable: true,
    });
    // Cards that were replaced between pressing and releasing would swallow the click, or end the drag.
    this.view.surface.addEventListener("pointerdown", ({ button }) => (this.#isHeld = !button));
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, () => this.#isHeld && ((this.#isHeld = false), setTimeout(() => this.show())), true);
    }
  }

  get liveNodes() {
    return this.graph.nodes.filter(isLive);
  }

  // A node's arcs with their two nodes, even where those are folded away.
  arcsOf({ name }) {
    const byName = new Map(this.graph.nodes.map((node) => [node.name, node]));
    return this.graph.arcs.filter((arc) => isLive(arc) && (arc.parent === name || arc.child === name))
      .map((arc) => ({ ...arc, from: byName.get(arc.parent), to: byName.get(arc.child) }));
  }

  get chosenNodes() {
    return this.choice.names.map((name) => this.view.byName.get(name)).filter(Boolean);
  }

  get chosenArc() {
    const { parent, child } = this.choice.arc ?? {};
    return this.view.arcs.findLast((arc) => arc.parent === parent && arc.child === child);
  }

  position(point) {
    return positionOf(point, this.outbox.drawing.scale);
  }

  // Makes gestures, which are undone together. A refusal is shown at the point `at`. `names` are then chosen.
  make(gestures, at, names) {
    if (!this.mayEdit || !gestures.length) return;
    if (this.outbox.question) return this.frame.querySelector("#question button").focus();
    const { choice } = this;
    if (names) this.choice = { names, arc: null };
    this.outbox.add({ gestures, at: [at.x, at.y], choice });
  }

  // Chooses a node, an arc or nothing. With `too`, a node joins or leaves those that are chosen.
  // A folded group's box, or an arc that ends at one, is unfolded instead.
  choose(thing, too = false) {
    const boxes = [thing, thing?.from, thing?.to].filter((end) => end?.members);
    if (boxes.length) return this.fold(this.folds.filter((group) => !groupsOf(boxes).includes(group)));
    const others = too ? this.choice.names.filter((name) => name !== thing?.name) : [];
    const joins = thing?.name && !(too && this.choice.names.includes(thing.name));
    const arc = thing?.parent ? { parent: thing.parent, child: thing.child } : null;
    this.choice = { names: joins ? [...others, thing.name] : others, arc };
    if (this.#validFolds().length < this.folds.length) this.show(true);
    else this.#showChoice();
  }

  // Folds these groups and no others.
  fold(groups) {
    this.folds = groups;
    if (this.#validFolds().length < groups.length) this.choice = { names: [], arc: null };
    this.show(true);
  }

  // Folds a node's group or unfolds a box, and gives the keyboard to what takes its place.
  toggleFold({ group, members }) {
    this.fold(members ? this.folds.filter((other) => other !== group) : [...this.folds, group]);
    const heir = this.view.nodes.find((node) => node.group === group && node.card?.isConnected);
    (heir?.card.querySelector(".heading") ?? this.view.surface).focus({ preventScroll: true });
  }

  // The folded groups that still exist and hide nothing that is chosen.
  #validFolds() {
    const chosen = [...this.choice.names, ...Object.values(this.choice.arc ?? {})];
    const open = groupsOf(this.graph.nodes.filter((node) => chosen.includes(node.name)));
    return groupsOf(this.graph.nodes).filter((group) => this.folds.includes(group) && !open.includes(group));
  }

  // Draws the server's drawing with the gestures that it lacks, unless that is what is drawn already.
  show(force = false) {
    const { view, outbox: { expected } } = this;
    const edition = JSON.stringify([expected.drawing.edition, expected.gestures, this.mayEdit]);
    if (force) this.#shown = null;
    if (this.#isHeld || edition === this.#shown) return;
    this.#shown = edition;
    const focused = view.cards.contains(document.activeElement) && document.activeElement;
    const name = focused && view.nodeOf(focused)?.name;
    this.graph = sketched(expected);
    this.folds = this.#validFolds();
    view.show(withFolds(this.graph, this.folds), { stay: true });
    this.#showChoice();
    view.draw();
    const card = focused && (view.byName.get(name) ?? this.chosenNodes[0])?.card;
    const outcome = card && [...card.querySelectorAll(".bar")].find((bar) => bar.textContent === focused.textContent);
    if (card) (outcome ?? card.querySelector(".heading")).focus({ preventScroll: true });
  }

  // Gives the keyboard to the chosen node, or else to the graph. The zoom stays, so that one can draw from far.
  focus() {
    const [node] = this.chosenNodes;
    if (node) this.view.reveal(node, { keepsZoom: true });
    this.view.draw();
    (node?.card?.querySelector(".heading") ?? this.view.surface).focus({ preventScroll: true });
  }

  #showChoice() {
    const chosen = this.chosenNodes;
    this.view.choose(this.chosenArc ?? chosen.at(-1) ?? null);
    for (const node of this.view.nodes) node.card?.classList.toggle("chosen", chosen.includes(node));
    this.dispatchEvent(new Event("shown"));
  }

  // A card that looks the same is used again, so that it does not flicker under the pointer.
  #card(node) {
    const look = JSON.stringify([this.mayEdit, node.members?.length, ...LOOK.map((field) => node[field] || null)]);
    if (this.#cards.get(node.name)?.look !== look) this.#cards.set(node.name, { look, card: this.#newCard(node) });
    const { card } = this.#cards.get(node.name);
    card.classList.toggle("chosen", this.choice.names.includes(node.name));
    return card;
  }

  #newCard(node) {
    const card = makeCard({ ...node, tone: "" }, this.outbox.drawing.mostBars);
    card.classList.toggle("removed", node.note === "removed");
    for (const bar of card.querySelectorAll(".bar")) bar.ariaPressed = null;
    if (!node.members) {
      card.querySelectorAll(".moments, .expected").forEach((foot) => (foot.textContent = node.unit ?? ""));
    }
    if (node.note) {
      card.dataset.note = node.note;
      card.style.setProperty("--marked", this.view.painter.coloursOf(node)[0]);
      card.append(element("span", `badge ${node.tone}`, node.note));
    }
    if (node.group && !node.members) card.append(element("span", "badge member", node.group));
    if (!this.mayEdit || !isLive(node)) return card;
    card.append(Object.assign(element("span", "handle"), { title: "Drag to add an arc" }));
    if (node.outcomes.length) {
      card.append(Object.assign(element("span", "grow-outcomes", "+"), { title: "Add an outcome" }));
    }
    return card;
  }
}
