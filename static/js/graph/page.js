// A network's page: draws its structure once, and fetches its beliefs again whenever the findings change.

import { amount, fillCard, makeCard, shownOutcomes, withUnit } from "./cards.js";
import { finder } from "./finder.js";
import { address, clear, findings, measure, question, setAddress, toggle } from "./findings.js";
import { moving } from "./moving.js";
import { Panel } from "./panel.js";
import { latestOnly } from "./requests.js";
import { element, GraphView } from "./view.js";

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const frame = byId("graph");
const { version } = frame.dataset;
const fetchBeliefs = latestOnly();

function refuse({ refusal = "", needsOrder = false }) {
  const notice = byId("refusal");
  notice.hidden = !refusal;
  notice.firstElementChild.textContent = refusal;
  notice.lastElementChild.hidden = !needsOrder;
}

async function currentBeliefs() {
  frame.ariaBusy = true;
  const text = await fetchBeliefs(frame.dataset.beliefs, question(version)).catch((error) =>
    JSON.stringify({ refusal: error.message })
  );
  return text && JSON.parse(text);
}

const firstBeliefs = currentBeliefs();
const structure = await latestOnly()(frame.dataset.structure, `version=${version}`).then(JSON.parse, (error) => {
  refuse({ refusal: error.message });
  frame.ariaBusy = false;
  throw error;
});
const { nodes, mostBars } = structure;
for (const node of nodes) node.outcomeLabels ??= node.outcomes;
let grab = null;
const view = new GraphView(frame, structure, {
  card: (node) => makeCard(node, mostBars),
  fill: (node) => fillCard(node.card, node, mostBars),
  grab: (event) => grab?.(event),
  wheelZooms: true,
  mostFit: 1.2,
});
const panel = new Panel(byId("panel"), frame.dataset, mostBars);
if (byId("moves")) grab = moving(byId("moves"), view, structure.scale);

// Showing findings and beliefs

function chip([name, outcomes], clashing) {
  const node = view.byName.get(name);
  const labels = outcomes.map((outcome) =>
    node?.outcomeLabels[node.outcomes.indexOf(outcome)] ?? withUnit(outcome.trim(), node)
  );
  const words = `${node?.label ?? name} = ${labels.join(" or ")}`;
  const button = element("button", `chip ${clashing.includes(name) ? "error" : "accent"}`, words);
  button.ariaLabel = `Clear the finding ${words}`;
  button.addEventListener("click", () => (clear([name]), view.surface.focus({ preventScroll: true }), update()));
  return button;
}

// The policy's page gets the whole view, and hands it back.
function linkToPolicy() {
  for (const link of document.querySelectorAll("[data-policy]")) link.search = location.search;
}

// What the expected utility assumes.
function assumptions(found) {
  const forced = [...found.keys()].filter((name) => view.byName.get(name)?.kind === "decision");
  const given = found.size > forced.length ? " given these findings" : "";
  if (!forced.length) return `${given && `${given},`} under the best policy`;
  return `${given} with ${forced.map((name) => view.byName.get(name).label).join(", ")} forced`;
}

function show({ probabilities = {}, utilities = {}, numbers = {}, expectedUtility = null, clashing = [], ...refused }) {
  const found = findings();
  const own = (values, name) => (Object.hasOwn(values, name) ? values[name] : undefined);
  for (const node of nodes) {
    Object.assign(node, {
      probabilities: own(probabilities, node.name),
      utility: own(utilities, node.name),
      found: own(numbers, node.name)?.found ?? found.get(node.name),
      moments: own(numbers, node.name)?.moments,
    });
    node.tone = clashing.includes(node.name) ? "error" : node.found ? "accent" : "";
    node.bars = node.probabilities && shownOutcomes(node, mostBars).map((i) => node.probabilities[i]);
  }
  view.refresh();
  panel.showBars();
  refuse(refused);
  byId("chips").replaceChildren(...[...found].map((finding) => chip(finding, clashing)));
  byId("hint").hidden = found.size > 0;
  byId("clear").hidden = found.size === 0;
  if (byId("save-case")) {
    Object.assign(byId("save-case"), { search: question(version), hidden: !found.size || Boolean(refused.refusal) });
  }
  linkToPolicy();
  byId("policy").hidden = nodes.every((node) => node.kind === "chance");
  byId("worth").hidden = expectedUtility === null;
  if (expectedUtility !== null) {
    byId("worth").textContent = `Expected utility${assumptions(found)}: ${amount(expectedUtility)}`;
  }
  byId("announcement").textContent = refused.refusal
    ? ""
    : `Showing probabilities with ${counted(found.size, "finding")}.`;
  frame.ariaBusy = false;
}

async function update(pending = currentBeliefs()) {
  const beliefs = await pending;
  if (beliefs) show(beliefs);
}

// Choosing a node or an arc

function choose(thing) {
  const params = address();
  if (thing?.name) params.set("node", thing.name);
  else params.delete("node");
  setAddress(params, "replaceState");
  linkToPolicy();
  view.choose(thing);
  if (!thing) return panel.close();
  panel.open(thing).then(linkToPolicy);
  view.reveal(thing.to ?? thing);
}

function onOutcome(event) {
  const outcome = event.target.closest("[data-outcome]")?.dataset.outcome;
  if (outcome === undefined) return false;
  const node = view.nodeOf(event.target);
  // Pressing the outcome that a number lies in clears that number.
  if (node.found?.includes(outcome) && !findings().get(node.name)?.includes(outcome)) clear([node.name]);
  else toggle(node.name, outcome, event.shiftKey && node.kind === "chance");
  update();
  return true;
}

function close() {
  const heading = view.chosen?.card?.querySelector(".heading");
  choose(null);
  (heading?.isConnected ? heading : view.surface).focus({ preventScroll: true });
}

view.surface.addEventListener("click", (event) => {
  if (onOutcome(event)) return;
  choose(view.at(event) ?? null);
  if (!event.detail) panel.aside.focus(); // by keyboard
});
view.surface.addEventListener(
  "pointermove",
  (event) => event.buttons || view.surface.classList.toggle("pointing", Boolean(view.at(event))),
);
panel.aside.addEventListener("click", (event) => {
  const { open, parent, child, close: closes } = event.target.dataset;
  if (open !== undefined) choose(view.byName.get(open));
  else if (parent !== undefined) choose(view.arcs.find((arc) => arc.parent === parent && arc.child === child));
  else if (closes !== undefined) close();
  else onOutcome(event);
});
panel.aside.addEventListener("submit", ({ target }) => {
  if (target.dataset.measured === undefined) return;
  measure(view.byName.get(target.dataset.measured), target.elements.measured.value);
  update();
});
document.addEventListener(
  "keydown",
  ({ key, target }) => key === "Escape" && view.chosen && !target.matches("input, select") && close(),
);
byId("clear").addEventListener(
  "click",
  () => (clear(findings().keys()), view.surface.focus({ preventScroll: true }), update()),
);
addEventListener("popstate", () => update());
finder(byId("find"), byId("found"), nodes, (node) => {
  choose(node);
  view.draw();
  node.card.querySelector(".heading").focus({ preventScroll: true });
});

byId("size").textContent = `${counted(nodes.length, "node")}, ${counted(structure.arcs.length, "arc")}`;
for (const mark of ["constrained", "unassessed"]) byId(`key-${mark}`).hidden = !nodes.some((node) => node[mark]);
Object.assign(byId("unassessed"), {
  hidden: !structure.unassessed,
  textContent: `${counted(structure.unassessed, "row")} not assessed`,
});
if (view.byName.has(address().get("node"))) choose(view.byName.get(address().get("node")));
update(firstBeliefs);
