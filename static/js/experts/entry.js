// One question's fields, as a card or as a row of the grid: read back as typed, and saved once they make an answer.

import { grouped, inWords, plain, readNumber } from "./numbers.js";
import { drafts, now, put, showSettled, waiting } from "./outbox.js";
import { askUnit, chooseUnit, chosenUnit } from "./unit.js";

const SLACK = 1e-9;
const DOUBTFUL_UNITS = [1, 100]; // in these a bare 0.2 or 1 is easily meant as the other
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
    this.bests = this.parts.map((part) => part.querySelector("[name=typed]"));
    // Where ranges are asked, each part has boxes for its lowest and highest plausible values before its best one.
    this.bounds = this.parts.map((part) => [...part.querySelectorAll("[name=bound]")]);
    this.inputs = this.bests.flatMap((best, index) => [...this.bounds[index], best]);
    this.restore();
    for (const [index, part] of this.parts.entries()) this.bind(part, this.bests[index]);
    root.addEventListener("input", ({ target }) => {
      if (target.name === "out_of" && DOUBTFUL_UNITS.includes(this.outOf)) chooseUnit(this.outOf);
      this.edited();
    });
    document.addEventListener("unit", () => this.followUnit());
    this.followUnit();
  }

  get isEdited() {
    return this.root.classList.contains("edited");
  }

  set isEdited(isEdited) {
    this.root.classList.toggle("edited", isEdited);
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
    const empty = this.bests.filter((input) => !input.value.trim());
    return empty.length === 1 && !this.isUtility ? this.bests.indexOf(empty[0]) : -1;
  }

  get open() {
    return this.inputs.filter((input) => !this.parts[this.remainder]?.contains(input));
  }

  get isRanged() {
    return this.bounds[0].length > 0;
  }

  /** The answer as it is sent. A row of the grid has no ranges, comment or confidence, so the server keeps those. */
  state() {
    const typed = this.bests.map((input, index) => (index === this.remainder ? "" : input.value));
    const { confidence, comment } = this.root.elements ?? {};
    const remarks = comment ? { confidence: confidence.value, comment: comment.value } : this.unsentRemarks;
    const stated = this.bounds.map((pair, index) => (index === this.remainder ? null : pair.map(({ value }) => value)));
    return { typed, out_of: this.outOf, ranges: this.isRanged ? stated : this.unsentRanges, ...remarks };
  }

  /** What was typed on this device, if that is later than what the server has. */
  restore() {
    const kept = drafts.get(this.id) ?? waiting.get(this.id)?.answer;
    if (!kept?.typed || kept.typed.length !== this.bests.length || Date.parse(kept.given_at) < this.givenAt) return;
    for (const [index, input] of this.bests.entries()) input.value = kept.typed[index];
    if (this.field("remainder")) this.field("remainder").value = kept.remainder ?? kept.typed.indexOf("");
    this.unsentRanges = kept.ranges;
    for (const [index, pair] of this.bounds.entries()) {
      // If none were typed, those from the server stay, in the unit of what was.
      const converted = ({ value }) => value && plain(value / this.outOf * kept.out_of);
      for (const [end, input] of pair.entries()) input.value = kept.ranges?.[index]?.[end] ?? converted(input);
    }
    if (!this.isUtility) this.field("out_of").value = kept.out_of;
    this.unsentRemarks = { confidence: kept.confidence, comment: kept.comment };
    for (const [name, value] of Object.entries(this.unsentRemarks)) {
      if (this.root.elements && value !== undefined) this.root.elements[name].value = value;
    }
    this.isEdited = drafts.has(this.id);
  }

  bind(part, input) {
    const slider = part.querySelector("[type=range]");
    if (!slider) return;
    input.addEventListener("input", () => this.open.includes(input) || this.moveRemainder(input));
    slider.max = STOPS.length - 1;
    const slide = () => {
      const p = STOPS[slider.value];
      input.value = p && p * this.outOf <= 1 && this.outOf > 1 ? `1 in ${grouped(1 / p)}` : plain(p * this.outOf);
    };
    slider.addEventListener("input", slide);
    // A tap on "none" moves nothing, and so sends no input event.
    slider.addEventListener("click", () => input.value || this.type(input, "0"));
  }

  /** An empty question takes the expert's unit. Numbers that are typed already keep their meaning. */
  followUnit() {
    const isEmpty = this.inputs.every((input) => !input.value.trim());
    if (isEmpty && chosenUnit() && !this.isUtility && DOUBTFUL_UNITS.includes(this.outOf)) {
      this.field("out_of").value = chosenUnit();
    }
    this.show();
  }

  /** A newly typed number that may be a probability or a count of 100, if the expert has not said which. */
  get doubtful() {
    if (this.isUtility || this.outOf === chosenUnit() || !DOUBTFUL_UNITS.includes(this.outOf)) return undefined;
    const { parts, isWhole } = this.read();
    const bare = parts.map(({ value, isBare }) => (isBare ? value * this.outOf : 0));
    const isNew = (index) => this.bests[index].value !== this.bests[index].defaultValue;
    return isWhole && Math.max(...bare) <= 1 ? bare.find((n, index) => n > 0 && isNew(index)) : undefined;
  }

  /** Ask what the doubtful number means, and resolve to whether the expert has said. */
  async settleUnit() {
    const outOf = await askUnit(this.doubtful);
    if (outOf) this.type(this.field("out_of"), outOf, ["input"]);
    return Boolean(outOf);
  }

  /** The expert would rather give this part than have it worked out. */
  moveRemainder(from) {
    const others = this.bests.filter((input) => input !== from);
    const next = others.length === 1 ? others[0] : others.findLast((input) => !input.value.trim());
    this.field("remainder").value = this.bests.indexOf(next);
  }

  type(input, text, names = ["input", "change"]) {
    input.value = text;
    for (const name of names) input.dispatchEvent(new Event(name, { bubbles: true }));
  }

  edited() {
    this.isEdited = true;
    drafts.set(this.id, { ...this.state(), remainder: this.remainder, given_at: this.time() });
    if (!waiting.size) showSettled();
    this.complain("");
    this.show();
  }

  /** For each part {value}, {fault} or {}, and why together they are not an answer yet. */
  read() {
    const parts = this.state().typed.map((text) => (text.trim() ? this.readPart(text) : {}));
    for (const [index, part] of parts.entries()) if (index !== this.remainder) this.readRange(index, part);
    const total = parts.reduce((sum, { value }) => sum + (value ?? 0), 0);
    const stated = parts.filter((_, index) => index !== this.remainder);
    let fault = stated.find((part) => part.fault)?.fault;
    const isOver = !this.isUtility && total > 1 + SLACK;
    const isWhole = stated.every((part) => "value" in part);
    const count = `${grouped(total * this.outOf)} of ${grouped(this.outOf)}`;
    if (isOver) fault ??= `These add up to ${count}, which is too many.`;
    if (!isWhole) fault ??= this.isUtility ? "Give a number." : "A box is still empty. Type 0 for none.";
    if (this.open.some((input) => !input.value.trim())) fault ??= "Give the lowest and highest plausible values too.";
    if (!this.isUtility && this.remainder < 0 && total < 1 - SLACK) fault ??= `These add up to only ${count}.`;
    if (!fault && this.remainder >= 0) parts[this.remainder] = { value: total > 1 - SLACK ? 0 : 1 - total };
    return { parts, fault, isOver, isWhole };
  }

  /** Add to a part the values of its `range`, and a fault, with the box that is `wrong`, unless they are in order. */
  readRange(index, part) {
    const boxes = this.bounds[index];
    const ends = boxes.map(({ value }) => (value.trim() ? this.readPart(value) : {}));
    const [low, high] = part.range = ends.map(({ value }) => value);
    const isBelow = (a, b) => a < b - SLACK * Math.abs(b);
    const unread = ends.findIndex(({ fault }) => fault);
    if (unread >= 0) Object.assign(part, { fault: ends[unread].fault, wrong: boxes[unread] });
    else if (isBelow(high, low)) Object.assign(part, { fault: "The highest is below the lowest.", wrong: boxes[1] });
    else if (isBelow(part.value, low) || isBelow(high, part.value)) {
      part.fault = "Your best estimate should lie between the lowest and the highest.";
    }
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
    const isInDoubt = Boolean(this.doubtful);
    const bar = this.root.querySelector(".whole")?.children;
    for (const [index, part] of parts.entries()) {
      this.showPart(index, part, isInDoubt);
      if (bar) bar[index].style.width = `${(part.value ?? 0) * 100}%`;
    }
    const count = this.root.querySelector("[data-count]");
    if (count) count.textContent = grouped(Math.max(this.outOf, 100));
    if (isOver) this.complain(fault);
  }

  showPart(index, { value, fault, isBare, range, wrong }, isInDoubt) {
    const [part, input, outOf] = [this.parts[index], this.bests[index], this.outOf];
    const [isRest, isKnown] = [index === this.remainder, value !== undefined];
    if (this.field("remainder")) input.tabIndex = isRest ? -1 : 0;
    if (isRest) input.value = "";
    input.placeholder = isRest ? (isKnown && !isInDoubt ? plain(Number((value * outOf).toFixed(8))) : "the rest") : "";
    for (const box of [...this.bounds[index], input]) {
      box.ariaInvalid = String(Boolean(fault) && box === (wrong ?? input));
    }
    for (const [name, on] of Object.entries({ rest: isRest, invalid: fault, blank: !isKnown })) {
      part.classList.toggle(name, Boolean(on));
    }
    const unit = outOf === 1 ? "0 to 1" : `of ${grouped(outOf)}`;
    part.querySelector(".unit").textContent = this.isUtility || (isBare === false && !this.isRanged) ? "" : unit;
    const words = isKnown && (this.isUtility ? grouped(value) : inWords(value));
    const ends = (range ?? []).filter(Number.isFinite).map((
      end,
    ) => (this.isUtility ? grouped(end) : `${grouped(end * 100)}%`));
    const within = ends.length === 2 ? ` (${ends.join(" to ")})` : "";
    const reading = words ? `${isRest ? "The rest:" : "Read as"} ${words}${within}` : "";
    const either = isBare && value ? `${plain(value * outOf)}% or ${plain(value * outOf * 100)}%?` : "";
    part.querySelector("output").textContent = fault ?? (isInDoubt ? either : reading);

    const slider = part.querySelector("[type=range]");
    if (!slider) return;
    const distances = STOPS.map((stop) => Math.abs(stop - (value ?? 0)));
    slider.value = distances.indexOf(Math.min(...distances));
    slider.ariaValueText = words || "not set";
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
