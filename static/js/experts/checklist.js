// A checklist of statements. "The same for all" copies the latest reply, with its choices, to the other statements of
// its kind. It leaves alone any that was replied to by hand.

const form = document.querySelector("[data-checklist]");
const [same, counter] = ["[data-same]", "[data-replied]"].map((selector) => form.querySelector(selector));
const replies = [...form.querySelectorAll("[data-kind]")];
const byHand = new Set();
let latest;

const choicesOf = (reply) => [...reply.parentElement.nextElementSibling?.querySelectorAll(".field input") ?? []];
const others = () => replies.filter(({ name, dataset }) => dataset.kind === latest?.dataset.kind && !byHand.has(name));

function show() {
  for (const reply of replies) {
    for (const choice of choicesOf(reply)) choice.required = reply.checked && choice.type === "radio";
  }
  const count = replies.filter((reply) => reply.checked).length;
  replies[0].required = !count;
  if (!same) return;
  counter.textContent = count;
  same.disabled = !others().length;
}

form.addEventListener("change", ({ target }) => {
  latest = target.closest(".item")?.querySelector("[data-kind]:checked");
  if (latest) byHand.add(latest.name);
  show();
});

same?.addEventListener("click", () => {
  const choices = choicesOf(latest);
  if (!choices.every((choice) => choice.reportValidity())) return;
  for (const reply of others()) {
    reply.checked = true;
    for (const [index, choice] of choicesOf(reply).entries()) choice.checked = choices[index].checked;
  }
  show();
});

show();
