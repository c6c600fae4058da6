// A list of names always ends in an empty input, ready for the next one.

document.addEventListener("input", ({ target }) => {
  const lines = target.closest(".lines");
  if (target !== lines?.lastElementChild || !target.value) return;
  const next = target.cloneNode();
  next.value = "";
  next.ariaLabel = target.ariaLabel.replace(/\d+$/, lines.children.length + 1);
  lines.append(next);
});
