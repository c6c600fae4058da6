// Rows that are ticked to be sent back are kept in the form that requests changes, so they outlive paging a table.

const list = document.getElementById("sent-back");
const kept = (box) => [...list.querySelectorAll("input")].find((input) => input.value === box.value);

document.addEventListener("change", ({ target: box }) => {
  if (!box.matches("[data-send-back]")) return;
  kept(box)?.parentElement.remove();
  if (!box.checked) return;
  const item = list.appendChild(document.createElement("li"));
  item.append(
    box.dataset.sendBack,
    Object.assign(document.createElement("input"), { type: "hidden", name: "rows", value: box.value }),
  );
  list.closest("details").open = true;
});

function tick() {
  for (const box of document.querySelectorAll("[data-send-back]")) box.checked = Boolean(kept(box));
}

document.addEventListener("htmx:afterSwap", tick);
tick();
