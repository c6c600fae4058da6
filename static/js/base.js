// Behaviour that every page shares: confirming, copying, and showing that something is under way.

document.addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) event.preventDefault();
  // A download leaves the page as it is, so its form would stay busy for good.
  else if (form.method === "post" && !event.defaultPrevented && !("download" in form.dataset)) {
    form.ariaBusy = "true";
    event.submitter?.classList.add("busy");
  }
});

addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.ariaBusy = null;
  for (const button of document.querySelectorAll(".busy")) button.classList.remove("busy");
});

// <button data-copy="id of an input">
document.addEventListener("click", async ({ target }) => {
  const input = target.dataset?.copy && document.getElementById(target.dataset.copy);
  if (!input) return;
  input.select();
  // Browsers offer the clipboard only on HTTPS and localhost. Elsewhere the text is left selected.
  await navigator.clipboard?.writeText(input.value).then(() => (target.textContent = "Copied"), () => {});
});

// htmx swaps nothing in when a request fails, so the reason is shown until the next one succeeds.
function toast(message) {
  document.querySelector(".toast")?.remove();
  if (!message) return;
  const notice = Object.assign(document.createElement("p"), { className: "notice error toast", textContent: message });
  notice.role = "alert";
  document.body.append(notice);
}

document.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful && toast(""));
document.addEventListener("htmx:sendError", () => toast("The server cannot be reached. Check your connection."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isMessage = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(isMessage ? xhr.responseText : `The server answered with an error (${xhr.status}).`);
});
