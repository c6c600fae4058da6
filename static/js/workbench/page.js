// A change request's first tab: puts the graph, its tools and the outbox together.

import { counted } from "../graph/cards.js";
import { finder } from "../graph/finder.js";
import { overview } from "../graph/overview.js";
import { Actions } from "./actions.js";
import { Bench } from "./bench.js";
import { groupsOf } from "./folds.js";
import { inspector } from "./inspector.js";
import { keyGestures } from "./keys.js";
import { Outbox } from "./outbox.js";
import { remarks, typingBox } from "./overlays.js";
import { pointerGestures } from "./pointer.js";
import { isLive } from "./sketch.js";
import { surroundings } from "./surroundings.js";

const byId = (id) => document.getElementById(id);
const root = byId("workbench");
const outbox = new Outbox(root.dataset);
let isUnlocked = false; // Drawing on a request that is in review takes it out, so that has to be meant.
let news = "";

function showSaving() {
  const { unsent, trouble, question, drawing } = outbox;
  const waiting = unsent ? ` This tab keeps ${counted(unsent, "gesture")} until then.` : "";
  const usual = unsent ? (question ? "Not saved" : "Saving…") : drawing?.mayEdit ? "Saved" : "";
  const text = trouble ? `${trouble}. Trying again.${waiting}` : news || usual;
  if (byId("saving").textContent !== text) byId("saving").textContent = text;
  byId("saving").classList.toggle("error", Boolean(trouble || news));
  root.ariaBusy = outbox.isBusy;
}

function showQuestion() {
  const [box, { question, unsent }] = [byId("question"), outbox];
  const appears = question && box.hidden;
  box.hidden = !question;
  if (!appears) return;
  const [yes, no] = box.querySelectorAll("button");
  const conflict = "This request was changed in another tab or page, and the graph shows it as it is now. " +
    `${counted(unsent, "gesture")} from this tab ${unsent === 1 ? "is" : "are"} not saved.`;
  [box.firstElementChild.textContent, yes.textContent, no.textContent] = question.conflict
    ? [conflict, "Apply to it", "Discard"]
    : [question.losses.join(" "), "Go ahead", "Leave it as it was"];
  box.tabIndex = -1;
  box.focus({ preventScroll: true });
}

surroundings(root, outbox);
outbox.addEventListener("changed", showSaving);
await new Promise((resolve) => {
  outbox.addEventListener("changed", () => outbox.drawing && resolve());
  outbox.run();
});

const bench = new Bench(byId("sketch"), outbox);
const { view } = bench;
const remark = remarks(byId("refused"), view);
const ask = typingBox(byId("typing"), view, () => bench.focus());
const actions = new Actions(bench, ask, () => byId("usual-outcomes").value.split(", "));
const takeStep = (step) => bench.mayEdit && outbox.can(step) && outbox.add({ step });
let beforePaste = null; // the nodes that were there, so that the view can go to those that a list adds

function show() {
  const { mayEdit, isProposed } = outbox.drawing;
  bench.mayEdit = mayEdit && (isUnlocked || !isProposed);
  if (outbox.expected.gestures.some(({ op }) => op === "paste")) {
    beforePaste ??= new Set(bench.graph.nodes.map((node) => node.name));
  }
  bench.show();
  showQuestion();
  if (beforePaste && !outbox.isBusy && !outbox.unsent) {
    const added = view.nodes.filter((node) => !node.members && !beforePaste.has(node.name));
    if (added.length > 1 && !beforePaste.size) view.start();
    else if (added.length) view.reveal(added[0]);
    beforePaste = null;
  }
  if (!byId("unlock")) return;
  root.querySelector(".tools").hidden = !bench.mayEdit;
  byId("unlock").hidden = !mayEdit || bench.mayEdit;
  for (const step of ["undo", "redo"]) byId(step).disabled = !outbox.can(step);
}

bench.addEventListener("shown", () => {
  const { liveNodes: nodes, chosenNodes: [chosen] } = bench;
  byId("size").textContent = `${counted(nodes.length, "node")}, ${
    counted(bench.graph.arcs.filter(isLive).length, "arc")
  }`;
  byId("cost").textContent = `${counted(nodes.reduce((sum, { asked = 0 }) => sum + asked, 0), "number")} to assess`;
  byId("blank").hidden = !bench.mayEdit || view.nodes.length > 0;
  byId("fold").hidden = !groupsOf(bench.graph.nodes).length;
  byId("fold").textContent = bench.folds.length ? "Unfold groups" : "Fold groups";
  const address = new URL(location);
  address.searchParams.delete("fold");
  for (const group of bench.folds) address.searchParams.append("fold", group);
  if (isLive(chosen)) address.searchParams.set("node", chosen.name);
  else address.searchParams.delete("node");
  if (address.href !== location.href) history.replaceState(null, "", address);
});
outbox.addEventListener("changed", show);
outbox.addEventListener("added", () => ((news = ""), remark("")));
outbox.addEventListener("overtaken", () => (news = "Changed in another tab or page. This is how it is now."));
outbox.addEventListener("refused", ({ detail: { item, message } }) => {
  const [left, top, right] = view.camera.bounds;
  remark(message, item.at ?? [(left + right) / 2, top]);
  if (item.choice && !outbox.unsent) bench.choice = item.choice;
  bench.show(true);
});
byId("question").addEventListener("click", ({ target: { value } }) => {
  if (value) outbox.answer(value === "yes"), bench.focus();
});
// Another tab may have changed the request while this one was not looked at.
addEventListener("focus", () => outbox.run());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

overview(byId("overview"), view);
finder(
  byId("find"),
  byId("found"),
  () => bench.liveNodes,
  (node) => (bench.choose(node), view.reveal(bench.chosenNodes[0]), bench.focus()),
);
inspector(byId("inspector"), bench, actions);
pointerGestures(bench, actions);
keyGestures(root, bench, actions, takeStep);
byId("fold").addEventListener("click", () => {
  bench.fold(bench.folds.length ? [] : groupsOf(bench.graph.nodes));
  view.start();
});
byId("enlarge").addEventListener("click", ({ target }) => {
  target.textContent = root.classList.toggle("enlarged") ? "Back to the page" : "Fill the window";
});

if (byId("unlock")) {
  const [dialog, text] = [byId("list"), byId("list-text")];
  byId("unlock").addEventListener("click", () => ((isUnlocked = true), show(), bench.focus()));
  for (const step of ["undo", "redo"]) byId(step).addEventListener("click", () => takeStep(step));
  for (const button of root.querySelectorAll("[data-add]")) {
    button.addEventListener("click", () => actions.addNode(button.dataset.add));
  }
  byId("open-list").addEventListener("click", () => dialog.showModal());
  dialog.addEventListener("reset", () => dialog.close());
  dialog.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close();
    actions.paste(text.value);
  });
  // A list that is refused stays in its box, to be corrected.
  outbox.addEventListener(
    "saved",
    ({ detail: { item } }) => item.gestures?.[0].text === text.value && (text.value = ""),
  );
}
show();
