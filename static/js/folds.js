// Each long card inside `.folds` shows only its beginning, until somebody asks for the rest.

const LONG = 520;

function fold(card) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Show all" });
  button.className = "small unfold";
  button.ariaLabel = `Show all of: ${card.querySelector("h2")?.innerText}`;
  const unfold = () => (card.classList.remove("folded"), button.remove());
  const ifLinked = () => card.matches(":target, :has(:target)") && unfold();
  button.addEventListener("click", () => {
    unfold();
    card.tabIndex = -1;
    card.focus({ preventScroll: true });
  });
  // The browser scrolls the card when the keyboard or a search reaches its hidden part.
  card.addEventListener("scroll", unfold);
  addEventListener("hashchange", ifLinked);
  card.classList.add("folded");
  card.append(button);
  if (location.hash === `#${card.id}`) unfold();
}

for (const card of [...document.querySelectorAll(".folds > .card")].filter((card) => card.offsetHeight > LONG)) {
  fold(card);
}
