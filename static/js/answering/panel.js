// A new link is shown in reply to a POST. Reloading must not send that again, which would make one more.

const shown = document.querySelector("[data-address]");
if (shown) history.replaceState(null, "", shown.dataset.address);
