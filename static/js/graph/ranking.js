// The list of chosen nodes' outcomes, likeliest first. The address holds the choice: `rank=NODE` for each node, and
// `omit.NODE=OUTCOME` for each outcome that is left out.

import { percent } from "./cards.js";
import { address, setAddress } from "./findings.js";
import { element } from "./view.js";

const MOST = 100;

export const isRanked = (node) => address().has("rank", node.name);

export class Ranking {
  // `changed()` is called when the choice has changed.
  constructor(aside, nodes, changed) {
    Object.assign(this, { aside, nodes, changed, list: aside.querySelector("ol") });
    aside.querySelector("[data-close]").addEventListener("click", () => this.#drop(this.nodes));
  }

  toggle(node) {
    if (isRanked(node)) return this.#drop([node]);
    if (node.outcomes.length) this.#add("rank", node.name);
  }

  show() {
    const params = address();
    const names = new Set(params.getAll("rank"));
    const entries = this.nodes.filter((node) => names.has(node.name)).flatMap((node) =>
      node.outcomes.map((outcome, i) => ({ node, outcome, label: node.outcomeLabels[i], p: node.probabilities?.[i] }))
    ).filter(({ node, outcome }) => !params.has(`omit.${node.name}`, outcome));
    entries.sort((a, b) => (b.p ?? 0) - (a.p ?? 0));
    const focused = [...this.list.children].findIndex((row) => row.contains(document.activeElement));
    this.list.replaceChildren(...entries.slice(0, MOST).map((entry) => this.#row(entry, entries)));
    if (focused >= 0) (this.list.children[focused] ?? this.list.lastChild)?.lastChild.focus();
    this.aside.querySelector("p").textContent = entries.length > MOST
      ? `And ${entries.length - MOST} less likely.`
      : "";
    this.aside.hidden = !entries.length;
  }

  #row({ node, outcome, label, p }, entries) {
    const words = `${node.label} = ${label}`;
    const [row, name, length] = [element("li"), element("button", "link", words), element("span", "length")];
    name.dataset.open = node.name;
    length.style.width = `${(p ?? 0) * 100}%`;
    const omit = Object.assign(element("button", "close", "×"), { ariaLabel: `Leave out ${words}` });
    omit.addEventListener("click", () => {
      if (entries.filter((entry) => entry.node === node).length > 1) this.#add(`omit.${node.name}`, outcome);
      else this.#drop([node]);
    });
    row.append(length, name, element("span", "number", p === undefined ? "–" : percent(p)), omit);
    return row;
  }

  #add(key, value) {
    const params = address();
    params.append(key, value);
    setAddress(params);
    this.changed();
  }

  #drop(nodes) {
    const params = address();
    for (const { name } of nodes) params.delete("rank", name), params.delete(`omit.${name}`);
    setAddress(params);
    this.changed();
  }
}
