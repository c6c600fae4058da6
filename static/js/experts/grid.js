// The questions as a table. A row is saved when the expert leaves it, and says whether it has been.

import { Entry } from "./entry.js";
import { events, waiting } from "./outbox.js";
import { chooseUnit, chosenUnit } from "./unit.js";

const STATES = { saved: "Saved", superseded: "Not used", gone: "Not used", refused: "Not saved" };

export function startGrid(grid) {
  for (const row of grid.querySelectorAll("[data-question]")) startRow(row);
  new ResizeObserver(() => pinLabels(grid)).observe(grid.parentElement);
  const unit = document.getElementById("grid-unit");
  if (!unit) return;
  const showUnit = () => (unit.value = chosenUnit() || 100);
  unit.addEventListener("change", () => chooseUnit(Number(unit.value)));
  document.addEventListener("unit", showUnit);
  showUnit();
}

function startRow(row) {
  const entry = new Entry(row);
  const say = (text) => (row.querySelector("[data-state]").textContent = text);
  if (entry.isEdited || waiting.has(entry.id)) say("Not saved");
  if (entry.isEdited) entry.complain(entry.read().fault ?? "");
  row.addEventListener("input", () => say("Not saved"));
  row.addEventListener("focusout", async ({ target, relatedTarget }) => {
    if (!entry.isEdited || entry.inputs.includes(relatedTarget) || document.querySelector("dialog[open]")) return;
    if (entry.doubtful) {
      if (!(await entry.settleUnit())) return target.focus();
      relatedTarget?.focus();
    }
    entry.complain(entry.save() ?? "");
  });
  row.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !entry.inputs.includes(event.target)) return;
    event.preventDefault();
    (row.nextElementSibling?.querySelector("input") ?? row.querySelector("a")).focus();
  });
  events.addEventListener("reply", ({ detail: { id, fate } }) => {
    if (id === entry.id && !entry.isEdited) say(STATES[fate]);
  });
}

/** Keep the rows' labels in view while a wide table scrolls, if they leave room for the boxes. */
function pinLabels(grid) {
  const card = grid.parentElement;
  const widths = [...grid.querySelectorAll("thead .circumstance")].map((cell) => cell.getBoundingClientRect().width);
  const before = (column) => widths.slice(0, column).reduce((sum, width) => sum + width, 0);
  const fit = before(widths.length) < card.clientWidth / 2;
  for (const cell of grid.querySelectorAll(".circumstance")) {
    cell.style.left = fit ? `${before(cell.cellIndex)}px` : "auto";
  }
  card.style.scrollPaddingLeft = `${fit ? before(widths.length) : 0}px`;
}
