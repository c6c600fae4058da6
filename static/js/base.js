// Behaviour that every page shares: confirming, copying, showing that something is under way, and keeping typed text.

let hasTyped = false;
document.addEventListener("input", () => (hasTyped = true));

document.addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.ariaBusy === "true" || (question && !confirm(question))) event.preventDefault();
  // A download leaves the page as it is, so its form would stay busy for good.
  else if (form.method === "post" && !event.defaultPrevented && !("download" in form.dataset)) {
    form.ariaBusy = "true";
    event.submitter?.classList.add("busy");
    sessionStorage.setItem("form-page", location.href);
  }
});

addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.ariaBusy = null;
  for (const button of document.querySelectorAll(".busy")) button.classList.remove("busy");
});

// A page that answers a POST, such as a refused form, takes the address of the page that the form was on. The form's
// own address may take nothing but POST, and so be of no use to reload, bookmark or pass on.
if ("answersPost" in document.body.dataset && !document.querySelector("[data-unsent]")) {
  const address = new URL(sessionStorage.getItem("form-page") ?? location.href);
  if (address.pathname !== location.pathname) {
    for (const form of document.forms) {
      form.setAttribute("action", new URL(form.getAttribute("action") ?? "", location));
    }
    history.replaceState(null, "", address);
  }
}

// <button data-copy="id of an input">
document.addEventListener("click", async ({ target }) => {
  const input = target.dataset?.copy && document.getElementById(target.dataset.copy);
  if (!input) return;
  input.select();
  // Browsers offer the clipboard only on HTTPS and localhost. Elsewhere the text is left selected.
  await navigator.clipboard?.writeText(input.value).then(() => (target.textContent = "Copied"), () => {});
});

// htmx swaps nothing in when a request fails, so the reason is shown until the next one succeeds.
function toast(...content) {
  const shown = document.querySelector(".toast");
  const notice = Object.assign(document.createElement("p"), { className: "notice error toast", role: "alert" });
  notice.append(...content);
  if (shown?.isEqualNode(notice)) return;
  shown?.remove();
  if (content.length) document.body.append(notice);
}

document.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful && toast());
document.addEventListener("htmx:sendError", () => toast("The server cannot be reached. Check your connection."));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isMessage = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(isMessage ? xhr.responseText : `The server answered with an error (${xhr.status}).`);
});

// When the session has ended, htmx is told to leave for the sign-in page. A page with typed text stays instead.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  const href = document.body.dataset.signIn;
  if (!hasTyped || !event.detail.xhr.getResponseHeader("HX-Redirect")?.startsWith(href)) return;
  event.preventDefault();
  const link = Object.assign(document.createElement("a"), { href, target: "_blank", text: "Sign in in a new tab" });
  toast("Your session has ended. ", link, ", and then carry on here.");
});

// A poll that went on while the next page loads would start that load again and again, so a slow page would never come.
let isLeaving = false;
addEventListener("pageshow", () => (isLeaving = false));
document.addEventListener("htmx:beforeOnLoad", ({ defaultPrevented, detail: { xhr } }) => {
  isLeaving ||= !defaultPrevented && ["HX-Refresh", "HX-Redirect"].some((name) => xhr.getResponseHeader(name));
});
document.addEventListener("htmx:beforeRequest", (event) => isLeaving && event.preventDefault());

// Signing in changes the CSRF token, so a page that has stayed open takes the current one from its cookie.
function renewTokens() {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (!token) return;
  for (const input of document.getElementsByName("csrfmiddlewaretoken")) input.value = token;
  document.body.setAttribute("hx-headers", JSON.stringify({ "X-CSRFToken": token }));
}

document.addEventListener("submit", renewTokens, { capture: true });
document.addEventListener("htmx:confirm", renewTokens);
