// Starts whatever the expert's current page needs. Every one of them sends the answers that still wait.

import { Deck } from "./deck.js";
import { startGrid } from "./grid.js";
import { events, send, showState, waiting } from "./outbox.js";

const [deck, grid] = ["deck", "grid"].map((id) => document.getElementById(id));
if (deck) new Deck(deck);
if (grid) startGrid(grid);

// This page was made without the answers that wait, so it is out of date once they arrive.
const outdated = document.querySelector("[data-reload-when-saved]");
if (outdated && waiting.size) {
  outdated.querySelector("button")?.setAttribute("disabled", "");
  events.addEventListener("empty", () => location.replace(location.href));
}

// A checklist waits for a lost connection, where a plain form would end on the browser's error page.
for (const form of document.querySelectorAll("[data-patient]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    for (const button of document.querySelectorAll("[data-patient] button")) button.disabled = true;
    const body = new URLSearchParams(new FormData(form));
    const post = () => fetch(form.action, { method: "POST", body, redirect: "manual" });
    const response = await persist(post, "There is no connection. Keep this page open, and your replies will be sent.");
    if (response.type === "opaqueredirect") location.assign(location.pathname);
    else form.submit(); // to show why it was refused
  });
}

// After Back, a browser may show the page as it was left, with its buttons disabled and its statement out of date.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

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
