// Answers wait here, in the browser's storage, until the server has acknowledged them. Each carries the time at which
// it was given, by the server's clock, so one that is held up cannot overwrite a later one.

const settings = document.getElementById("outbox").dataset;
const clockOffset = Number(settings.now) - Date.now();
const [FIRST_PAUSE, LONGEST_PAUSE] = [1000, 15_000];
const FINAL = [400, 409]; // the answer is refused, or the request is closed
const UNUSED = {
  superseded: "An answer was not used, because you have given a later one to the same question elsewhere.",
  gone: "An answer was not used, because the questions have changed and that one is no longer asked.",
};

/** A map whose items outlive the tab. Each has a key of its own, so that two tabs do not overwrite each other's. */
class Shelf extends Map {
  isDurable = true;

  constructor(name) {
    super();
    this.prefix = `bayeskeep/${settings.scope}/${name}/`;
    this.#storage(() => {
      for (const [key, text] of Object.entries(localStorage)) {
        if (key.startsWith(this.prefix)) super.set(key.slice(this.prefix.length), JSON.parse(text));
      }
    });
  }

  set(id, item) {
    this.#storage(() => localStorage.setItem(this.prefix + id, JSON.stringify(item)));
    return super.set(id, item);
  }

  delete(id) {
    const own = JSON.stringify(this.get(id));
    this.#storage(() => localStorage.getItem(this.prefix + id) === own && localStorage.removeItem(this.prefix + id));
    return super.delete(id);
  }

  #storage(use) {
    try {
      use();
    } catch {
      this.isDurable = false; // blocked, or full
    }
  }
}

/** What has been typed but is not yet an answer. */
export const drafts = new Shelf("draft");
export const waiting = new Shelf("waiting");
/** What the expert has chosen for all their answers. It goes to the server with the next of them. */
export const preferences = new Shelf("preference");
/** Why an answer did not count. The page may be about to move on, so the next one shows it too. */
const setbacks = new Shelf("setback");
/** Sends "reply", with the question's `id` and the answer's `fate` in `detail`, and "empty" once nothing waits. */
export const events = new EventTarget();

export const now = () => Date.now() + clockOffset;

let isSending = false;
let pause = 0;
let timer;
let setback = setbacks.get("last");
setbacks.delete("last");
if (setback) showSettled();

export function put(edition, answer) {
  waiting.set(answer.question, { edition, answer });
  drafts.delete(answer.question);
  setback = undefined;
  setbacks.delete("last");
  if (pause) showTrouble();
  send();
}

export async function send() {
  if (isSending || !waiting.size) return;
  isSending = true;
  clearTimeout(timer);
  if (!pause) showState("Saving…");
  try {
    while (waiting.size) await sendOne(...waiting.entries().next().value);
    pause = 0;
    showSettled();
    events.dispatchEvent(new Event("empty"));
  } catch (error) {
    pause = Math.min(2 * pause || FIRST_PAUSE, LONGEST_PAUSE);
    timer = setTimeout(send, pause);
    showTrouble(error.cause);
  } finally {
    isSending = false;
  }
}

async function sendOne(id, item) {
  const credentials = settings.secret ? { Authorization: `Link ${settings.secret}` } : { "X-CSRFToken": settings.csrf };
  const chosen = Object.fromEntries(preferences);
  const response = await fetch(settings.url, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...credentials },
    body: JSON.stringify({ edition: item.edition, answers: [item.answer], ...chosen }),
    signal: AbortSignal.timeout(20_000),
  });
  // A hospital's Wi-Fi may answer in the server's place. Only the server's own reply is an acknowledgement.
  const { answers, error } = await response.json();
  if (!answers && !(error && FINAL.includes(response.status))) throw new Error("Not saved", { cause: error?.message });
  for (const name in chosen) if (answers && preferences.get(name) === chosen[name]) preferences.delete(name);
  if (waiting.get(id) !== item) return; // revised meanwhile
  // Sending a refused answer again would not help, and would hold up the others.
  waiting.delete(id);
  const fate = answers?.[0].fate ?? "refused";
  if (fate === "refused") drafts.set(id, item.answer);
  if (fate !== "saved") {
    setback = error ? ["Not saved", `An answer was not saved. ${error.message}`] : ["Not used", UNUSED[fate]];
    setbacks.set("last", setback);
  }
  events.dispatchEvent(new CustomEvent("reply", { detail: { id, fate } }));
}

/** Nothing waits to be sent. That means "Saved" only if every answer counted and none is half typed on this page. */
export function showSettled() {
  const unsaved = document.querySelectorAll("[data-question].edited").length;
  if (setback) showState(...setback);
  else showState(unsaved ? `${unsaved} not saved yet` : "✓ Saved");
}

function showTrouble(reason = "No connection, but you can go on.") {
  const place = waiting.isDurable ? "on this device" : "while this page stays open";
  // The notice waits for a second failure. At once, it would move the button that the expert is about to tap.
  const isBrief = pause <= FIRST_PAUSE && document.getElementById("save-problem").hidden;
  const problem = `${reason} Your answers are kept ${place}, and will be sent.`;
  showState(`${waiting.size} not sent yet`, isBrief ? "" : problem);
}

export function showState(state, problem = "") {
  const [label, notice] = ["save-state", "save-problem"].map((id) => document.getElementById(id));
  label.textContent = state;
  label.classList.toggle("unsent", Boolean(problem || pause) || state.endsWith("yet"));
  if (notice.textContent !== problem) notice.textContent = problem;
  notice.hidden = !problem;
}

addEventListener("online", send);
addEventListener("beforeunload", (event) => waiting.size && !waiting.isDurable && event.preventDefault());
