// Reading a number back as it is typed, also without a connection. The text itself is what gets saved, and the
// server reads it again (networks/core/spreadsheets/typed_numbers.py). A test holds the two readings together.

const form = (mark, group) =>
  new RegExp(`^[+-]?(([1-9]\\d{0,2}([${group} '’]\\d{3})+|\\d+)([${mark}]\\d*)?|[${mark}]\\d+)(e[+-]?\\d{1,3})?$`);
const FORMS = { ".": form(".", ","), ",": form(",", ".") };

/** Gives {value, isBare}, where a bare number was divided by `per`, or throws a sentence for the expert. */
export function readNumber(text, per) {
  const plain = text.toLowerCase().replaceAll("−", "-").trim().split(/\s+/).join(" ");
  const share = plain.match(/^(.+?) ?(%|percent|per cent)$/);
  const ratio = plain.split(/ ?\/ ?| (?:in|out of|of|per) /);
  let value;
  if (share) value = read(share[1], share[1].includes(",") ? "," : ".") / 100;
  else if (ratio.length === 2) {
    const [part, whole] = ratio.map((side) => read(side, ratio[1].endsWith(".000") ? "," : "."));
    value = part / whole;
  } else value = read(plain, per > 1000 ? "." : "") / per;
  if (!Number.isFinite(value)) throw new Error("That is not a number.");
  return { value, isBare: !share && ratio.length !== 2 };
}

function read(plain, decimal) {
  const marks = Object.keys(FORMS).filter((mark) => FORMS[mark].test(plain));
  const by = (mark) => Number(plain.replace(new RegExp(`[^\\de+${mark}-]`, "g"), "").replace(",", "."));
  if (!marks.length) throw new Error("Write a number, such as 20, 20% or 1 in 5.");
  if (marks.length === 2 && plain.includes(",") && !decimal) throw new Error(`Write ${by(".")} or ${by(",")}.`);
  return by(marks.includes(decimal) ? decimal : marks[0]);
}

export const grouped = (number) => number.toLocaleString("en", { maximumSignificantDigits: 10 });

/** As a person would type it. */
export const plain = (number) => number.toLocaleString("en", { maximumSignificantDigits: 10, useGrouping: false });

/** "20%, or 1 in 5". */
export function inWords(p) {
  if (p === 0 || p === 1) return p ? "all of them" : "none of them";
  const percent = `${grouped(Number((p * 100).toPrecision(p > 0.99 ? 10 : 3)))}%`;
  if (p > 0.5) return percent;
  const round = Number((1 / p).toPrecision(p > 0.1 ? 1 : 2));
  const error = Math.abs(round * p - 1);
  return error > 0.06 ? percent : `${percent}, or ${error > 1e-9 ? "about " : ""}1 in ${grouped(round)}`;
}
