// Starts whatever the expert's current page needs. Every one of them sends the answers that still wait.

import { Deck } from "./deck.js";
import { Entry } from "./entry.js";
import { events, send, showState, waiting } from "./outbox.js";

const deck = document.getElementById("deck");
if (deck) new Deck(deck);

for (const row of document.querySelectorAll("#grid [data-question]")) {
  const entry = new Entry(row);
  const say = (text) => (row.querySelector("[data-state]").textContent = text);
  if (entry.isEdited || waiting.has(entry.id)) say("Not saved");
  row.addEventListener("input", () => say("Not saved"));
  row.addEventListener("focusout", ({ relatedTarget }) => {
    if (entry.isEdited && !entry.inputs.includes(relatedTarget)) entry.complain(entry.save() ?? "");
  });
  row.addEventListener("keydown", ({ key, target }) => {
    const next = row.nextElementSibling?.querySelector("input") ?? row.querySelector("a");
    if (key === "Enter" && entry.inputs.includes(target)) next.focus();
  });
  events.addEventListener("saved", ({ detail }) => detail === entry.id && !entry.isEdited && say("Saved"));
}

// This page was made without the answers that wait, so it is out of date once they arrive.
const outdated = document.querySelector("[data-reload-when-saved]");
if (outdated && waiting.size) {
  outdated.querySelector("button")?.setAttribute("disabled", "");
  events.addEventListener("empty", () => location.replace(location.href));
}

// A confirmation waits for a lost connection, where a plain form would end on the browser's error page.
for (const form of document.querySelectorAll("[data-patient]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const buttons = document.querySelectorAll("[data-patient] button");
    for (const button of buttons) button.disabled = true;
    const body = new URLSearchParams(new FormData(form));
    const post = () => fetch(form.action, { method: "POST", body, redirect: "manual" });
    const response = await persist(post, "There is no connection. Keep this page open, and your reply will be sent.");
    if (response.type === "opaqueredirect") location.assign(location.pathname);
    else form.submit(); // to show why it was refused
  });
}

if (document.querySelector("[data-poll]")) setTimeout(() => location.replace(location.href), 1000);

async function persist(request, problem) {
  for (;;) {
    const response = await request().catch(() => null);
    if (response && response.status < 500) return response;
    showState("Not sent yet", problem);
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}

send();
