// One question's fields, as a card or as a row of the grid: read back as typed, and saved once they make an answer.

import { grouped, inWords, plain, readNumber } from "./numbers.js";
import { drafts, now, put, showState, waiting } from "./outbox.js";

const SLACK = 1e-9;
// The slider's stops crowd towards both ends, so that a rare event is as easy to set as a common one.
const LOWER = [0, 1e-5, 1e-4, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45];
const STOPS = [...LOWER, 0.5, ...LOWER.map((p) => 1 - p).reverse()];

export class Entry {
  constructor(root) {
    this.root = root;
    this.id = root.dataset.question;
    this.isUtility = "utility" in root.dataset;
    this.givenAt = Number(root.dataset.givenAt);
    this.parts = [...root.querySelectorAll(".part")];
    this.inputs = this.parts.map((part) => part.querySelector("[name=typed]"));
    this.restore();
    for (const [index, part] of this.parts.entries()) this.bind(part, this.inputs[index]);
    root.addEventListener("input", () => this.edited());
    this.show();
  }

  field(name) {
    return this.root.querySelector(`[name=${name}]`);
  }

  get outOf() {
    return this.isUtility ? 1 : Number(this.field("out_of").value);
  }

  /** The part to be worked out. A card has it chosen, and in the grid it is the one left empty. */
  get remainder() {
    if (this.field("remainder")) return Number(this.field("remainder").value);
    const empty = this.inputs.filter((input) => !input.value.trim());
    return empty.length === 1 && !this.isUtility ? this.inputs.indexOf(empty[0]) : -1;
  }

  get open() {
    return this.inputs.filter((_, index) => index !== this.remainder);
  }

  state() {
    const confidence = this.root.querySelector("[name=confidence]:is(:checked, [type=hidden])")?.value ?? "";
    const typed = this.inputs.map((input, index) => (index === this.remainder ? "" : input.value));
    return { typed, out_of: this.outOf, confidence, comment: this.field("comment").value };
  }

  /** What was typed on this device, if that is later than what the server has. */
  restore() {
    const kept = drafts.get(this.id) ?? waiting.get(this.id)?.answer;
    if (!kept?.typed || kept.typed.length !== this.inputs.length || Date.parse(kept.given_at) < this.givenAt) return;
    for (const [index, input] of this.inputs.entries()) input.value = kept.typed[index];
    if (this.field("remainder")) this.field("remainder").value = kept.remainder ?? kept.typed.indexOf("");
    if (!this.isUtility) this.field("out_of").value = kept.out_of;
    this.field("comment").value = kept.comment;
    for (const radio of this.root.querySelectorAll("[type=radio]")) radio.checked = radio.value === kept.confidence;
    this.isEdited = drafts.has(this.id);
  }

  bind(part, input) {
    const slider = part.querySelector("[type=range]");
    if (!slider) return;
    input.addEventListener("input", () => this.open.includes(input) || this.moveRemainder(input));
    slider.max = STOPS.length - 1;
    const slide = () => {
      const p = STOPS[slider.value];
      input.value = p && p * this.outOf < 1 && this.outOf > 1 ? `1 in ${grouped(1 / p)}` : plain(p * this.outOf);
    };
    slider.addEventListener("input", slide);
    // A tap on "none" moves nothing, and so sends no input event.
    slider.addEventListener("click", () => input.value || this.type(input, "0"));
    part.querySelector("[data-meant]").addEventListener("click", ({ target }) => this.type(input, target.value));
  }

  /** The expert would rather give this part than have it worked out. */
  moveRemainder(from) {
    const others = this.inputs.filter((input) => input !== from);
    const next = others.length === 1 ? others[0] : others.findLast((input) => !input.value.trim());
    this.field("remainder").value = this.inputs.indexOf(next);
  }

  type(input, text) {
    input.value = text;
    for (const name of ["input", "change"]) input.dispatchEvent(new Event(name, { bubbles: true }));
  }

  edited() {
    this.isEdited = true;
    drafts.set(this.id, { ...this.state(), remainder: this.remainder, given_at: this.time() });
    if (!waiting.size) showState("");
    this.complain("");
    this.show();
  }

  /** For each part {value}, {fault} or {}, and why together they are not an answer yet. */
  read() {
    const parts = this.state().typed.map((text) => (text.trim() ? this.readPart(text) : {}));
    const total = parts.reduce((sum, { value }) => sum + (value ?? 0), 0);
    const stated = parts.filter((_, index) => index !== this.remainder);
    let fault = stated.find((part) => part.fault)?.fault;
    const isOver = !this.isUtility && total > 1 + SLACK;
    const isWhole = stated.every((part) => "value" in part);
    const count = `${grouped(total * this.outOf)} of ${grouped(this.outOf)}`;
    if (isOver) fault ??= `These add up to ${count}, which is too many.`;
    if (!isWhole) fault ??= this.isUtility ? "Give a number." : "A box is still empty. Type 0 for none.";
    if (!this.isUtility && this.remainder < 0 && total < 1 - SLACK) fault ??= `These add up to only ${count}.`;
    if (!fault && this.remainder >= 0) parts[this.remainder] = { value: total > 1 - SLACK ? 0 : 1 - total };
    return { parts, fault, isOver };
  }

  readPart(text) {
    try {
      const read = readNumber(text, this.outOf);
      if (this.isUtility || (read.value >= 0 && read.value <= 1)) return read;
      return { fault: `That should be between 0 and ${grouped(this.outOf)}.` };
    } catch ({ message }) {
      return { fault: this.isUtility ? "Write a number, such as 250 or -3.5." : message };
    }
  }

  show() {
    const { parts, fault, isOver } = this.read();
    const bar = this.root.querySelector(".whole")?.children;
    for (const [index, part] of parts.entries()) {
      this.showPart(index, part);
      if (bar) bar[index].style.width = `${(part.value ?? 0) * 100}%`;
    }
    const count = this.root.querySelector("[data-count]");
    if (count) count.textContent = grouped(Math.max(this.outOf, 100));
    if (isOver) this.complain(fault);
  }

  showPart(index, { value, fault, isBare }) {
    const [part, input, outOf] = [this.parts[index], this.inputs[index], this.outOf];
    const [isRest, isKnown] = [index === this.remainder, value !== undefined];
    if (this.field("remainder")) input.tabIndex = isRest ? -1 : 0;
    if (isRest) input.value = "";
    input.placeholder = isRest ? (isKnown ? plain(Number((value * outOf).toFixed(8))) : "the rest") : "";
    input.ariaInvalid = String(Boolean(fault));
    for (const [name, on] of Object.entries({ rest: isRest, invalid: fault, blank: !isKnown })) {
      part.classList.toggle(name, Boolean(on));
    }
    const unit = outOf === 1 ? "0 to 1" : `of ${grouped(outOf)}`;
    part.querySelector(".unit").textContent = this.isUtility || isBare === false ? "" : unit;
    const words = isKnown && (this.isUtility ? grouped(value) : inWords(value));
    part.querySelector("output").textContent = fault ?? (words ? `${isRest ? "The rest:" : "Read as"} ${words}` : "");

    const slider = part.querySelector("[type=range]");
    if (!slider) return;
    const distances = STOPS.map((stop) => Math.abs(stop - (value ?? 0)));
    slider.value = distances.indexOf(Math.min(...distances));
    slider.ariaValueText = words || "not set";
    // Somebody who thinks in probabilities types 0.2 for one in five.
    const meant = part.querySelector("[data-meant]");
    meant.hidden = !(isBare && outOf === 100 && value > 0 && value < 0.01);
    if (!meant.hidden) [meant.value, meant.textContent] = [plain(value * 1e4), `Did you mean ${plain(value * 1e4)}%?`];
  }

  complain(fault) {
    const notice = this.root.querySelector("[data-fault]");
    [notice.textContent, notice.hidden] = [fault, !fault];
  }

  /** Save the fields if they make an answer, or give the reason why they do not. */
  save() {
    const { fault } = this.read();
    if (!fault) this.send(this.state());
    return fault;
  }

  saveUnknown() {
    for (const input of this.inputs) input.value = "";
    this.complain("");
    this.show();
    this.send({ unknown: true, comment: this.field("comment").value });
  }

  send(answer) {
    const given_at = this.time();
    [this.givenAt, this.isEdited, this.isSent] = [Date.parse(given_at), false, true];
    put(Number(this.root.dataset.edition), { question: this.id, ...answer, given_at });
  }

  /** Later than the answer that this one revises, whatever the device's clock does. */
  time() {
    return new Date(Math.max(now(), this.givenAt + 1)).toISOString();
  }
}
