// The card beside the graph, which says more of what is chosen and has a control for each gesture on it.

import { counted } from "../graph/cards.js";
import { element } from "../graph/view.js";
import { isLive } from "./sketch.js";

const MOST_LINES = 40;
const REMOVED = "This request removes it. To keep it, undo that or take out the operation below.";

const part = (id) => document.getElementById(id).content.cloneNode(true);

function control(tag, className, text, ariaLabel, data) {
  const made = Object.assign(element(tag, className, text), { ariaLabel });
  Object.assign(made.dataset, data);
  return made;
}

function line(...children) {
  const item = element("li");
  item.append(...children);
  return item;
}

function withQuery(link, query) {
  const address = new URL(link.getAttribute("href"), location);
  for (const entry of Object.entries(query)) address.searchParams.set(...entry);
  link.href = address;
}

// Fills in the heading and the remark, gives the links their query, and drops what the `facts` rule out.
function filled(content, heading, remark, query, facts = {}) {
  content.querySelector("h2").textContent = heading;
  Object.assign(content.querySelector("[data-remark]"), { textContent: remark, hidden: !remark });
  for (const optional of content.querySelectorAll("[data-if]")) if (!facts[optional.dataset.if]) optional.remove();
  for (const link of content.querySelectorAll("a")) withQuery(link, query);
  return content;
}

const sentence = (note) => note && `${note[0].toUpperCase()}${note.slice(1)}.`;

function outcomeLine(node, outcome, index, mayEdit) {
  const label = node.outcomeLabels[index];
  if (!mayEdit) return line(label);
  const input = control("input", "", "", `Outcome ${index + 1}`, { outcome });
  const raise = control("button", "small", "↑", `Move ${label} up`, { do: "raise", outcome });
  const drop = control("button", "small", "×", `Remove ${label}`, { do: "drop", outcome });
  return line(
    Object.assign(input, { name: "outcome", defaultValue: label }),
    Object.assign(raise, { disabled: !index }),
    drop,
  );
}

function aboutNode(node, bench) {
  const [arcs, { mayEdit }] = [bench.arcsOf(node), bench];
  const asked = node.asked && `Its table needs ${counted(node.asked, "number")}.`;
  const content = filled(part("about-node"), node.label, [sentence(node.note), asked].filter(Boolean).join(" "), {
    node: node.name,
  }, {
    hasTable: node.hasTable,
    hasOutcomes: node.outcomes.length,
    hasArcs: arcs.length,
    isNew: node.note === "new",
    mayReassess: node.hasTable && node.note !== "new",
    mayHaveRule: node.hasTable && arcs.some((arc) => arc.child === node.name),
  });
  for (const field of ["name", "title"]) content.querySelector(`[name=${field}]`).defaultValue = node[field];
  content.querySelector("[data-outcomes]")?.append(...node.outcomes.map((o, i) => outcomeLine(node, o, i, mayEdit)));
  content.querySelector("[data-arcs]")?.append(
    ...arcs.slice(0, MOST_LINES).map(({ parent, child, from, to }) =>
      line(control("button", "link", `${from.label} → ${to.label}`, null, { do: "choose", parent, child }))
    ),
    ...(arcs.length > MOST_LINES ? [line(`And ${arcs.length - MOST_LINES} more.`)] : []),
  );
  return content;
}

function aboutNodes(nodes) {
  const content = part("about-nodes");
  for (const field of ["colour", "group"]) {
    const values = new Set(nodes.map((node) => node[field] ?? ""));
    const input = content.querySelector(`[name=${field}]`);
    if (field === "group") input.defaultValue = values.size > 1 ? "" : [...values][0];
    else input.value = values.size > 1 ? null : [...values][0];
  }
  return content;
}

function contentFor(bench) {
  const { chosenArc: arc, chosenNodes: nodes } = bench;
  const heading = arc ? `${arc.from.label} → ${arc.to.label}` : nodes[0]?.label;
  const live = nodes.filter(isLive);
  if (isLive(arc)) return [filled(part("about-arc"), heading, sentence(arc.note), bench.choice.arc)];
  if (live.length > 1) return [element("h2", "", counted(live.length, "node")), aboutNodes(live)];
  if (live.length) return [aboutNode(live[0], bench), aboutNodes(live)];
  return heading ? [element("h2", "", heading), element("p", "small muted", REMOVED)] : [];
}

export function inspector(card, bench, actions) {
  const chosen = () => bench.chosenNodes.find(isLive);
  const controls = () => [...card.querySelectorAll("a, button, input, select")];
  const identity = (control) => control.name + (control.ariaLabel ?? control.textContent);
  let isRedrawing = false;
  let held = null; // the control that is in use, and must not be replaced just now

  // The control that had the focus keeps it, with whatever was being typed in it.
  function show() {
    if (held) return;
    const focused = card.contains(document.activeElement) && document.activeElement;
    const isTyping = focused && focused.matches("input") && focused.value !== focused.defaultValue;
    isRedrawing = true;
    card.replaceChildren(...contentFor(bench));
    isRedrawing = false;
    card.hidden = !card.children.length;
    if (!bench.mayEdit) { for (const editing of card.querySelectorAll("[data-editing]")) editing.remove(); }
    if (!focused) return;
    const twin = controls().find((control) => identity(control) === identity(focused));
    (twin ?? (card.hidden ? bench.view.surface : card)).focus({ preventScroll: true });
    if (isTyping && twin) twin.value = focused.value;
    if (twin?.matches("input")) twin.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }

  function commit(input) {
    const { name, value, dataset } = input;
    if (input.matches("input") && value === input.defaultValue) return;
    input.defaultValue = value;
    const text = value.trim();
    const changes = {
      name: () => actions.rename(chosen(), text),
      title: () => actions.setTitle(chosen(), text),
      outcome: () => actions.relabelOutcome(chosen(), dataset.outcome, text),
      added: () => actions.addOutcome(chosen(), text),
      set: () => text && actions.setOutcomes(chosen(), text.split(", ")),
      colour: () => actions.mark("colour", text),
      group: () => actions.mark("group", text),
    };
    changes[name]();
  }

  // Redrawing waits until the focus has arrived where it is going, a press has become a click, or a menu has closed.
  const release = () => setTimeout(() => ((held = null), show()));
  card.addEventListener("change", ({ target }) => target.matches("select") && (commit(target), release()));
  card.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches("input") && commit(target));
  card.addEventListener("focusout", ({ target }) => {
    if (isRedrawing || !document.hasFocus()) return;
    const isEdited = target.matches("input") && target.value !== target.defaultValue;
    if (held === target || (isEdited && !held)) (held = target), release();
    if (isEdited) commit(target);
    if (held?.matches("a") && chosen()) withQuery(held, { node: chosen().name }); // It may just have been renamed.
  });
  card.addEventListener("pointerdown", ({ target }) => (held = target.closest("a, button, select")));
  addEventListener("pointerup", () => held?.matches("a, button") && release());
  card.addEventListener("click", ({ target: { dataset } }) => {
    const clicks = {
      arc: () => (bench.focus(), actions.askForArc(chosen())),
      raise: () => actions.raiseOutcome(chosen(), dataset.outcome),
      drop: () => actions.relabelOutcome(chosen(), dataset.outcome, ""),
      choose: () => bench.choose({ parent: dataset.parent, child: dataset.child }),
      reverse: () => actions.reverse(bench.chosenArc),
      remove: () => actions.removeChosen(),
    };
    clicks[dataset.do]?.();
  });
  bench.addEventListener("shown", show);
}
