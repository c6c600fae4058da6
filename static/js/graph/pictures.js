// Saves all that a view draws, in view or not, as SVG or PNG. Text is only ever set as text, so it cannot be markup.

import { barsOf, footOf } from "./cards.js";
import { sizeOfLabel, wordsOf } from "./labels.js";
import { boundsOfAll } from "./framing.js";
import { arrowhead, hexagon } from "./shapes.js";

const FONT = "Helvetica, Arial, sans-serif";
const [MARGIN, HEADING, LINE, BAR] = [24, 28, 16, 20]; // as in graph.css
const [LONGEST_SIDE, MOST_PIXELS] = [16000, 16e6]; // what every browser's canvas can hold
const ruler = document.createElement("canvas").getContext("2d");

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, typeof value === "number" ? Number(value.toFixed(2)) : value);
  }
  made.append(...children.map((child) => child.replace?.(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ") ?? child)); // not in XML
  return made;
}

// The text in at most `most` lines of this width, broken between its words where it has several.
function lines(text, font, width, most) {
  ruler.font = `${font} ${FONT}`;
  if (ruler.measureText(text).width <= width) return [text];
  const letters = [...text];
  let fits = 1;
  while (fits < letters.length && ruler.measureText(`${letters.slice(0, fits + 1).join("")}…`).width <= width) fits++;
  if (most === 1) return [`${letters.slice(0, fits).join("")}…`];
  const end = [...wordsOf(letters.slice(0, fits + 2).join("")).slice(0, -1).join("")].length || fits;
  return [letters.slice(0, end).join(""), ...lines(letters.slice(end).join(""), font, width, most - 1)];
}

function drawnArc(arc, { tones }) {
  const [x0, y0, x1, y1] = arc.curve;
  const [colour] = tones[arc.tone || ""];
  const { end, corners } = arrowhead(arc, 10);
  const line = { fill: "none", stroke: colour, "stroke-width": 1.4, "stroke-dasharray": arc.dashed ? "7 5" : "none" };
  return [
    shape("path", { d: `M${x0},${y0} Q${x1},${y1} ${end}`, ...line }),
    shape("polygon", { points: corners.join(" "), fill: colour }),
  ];
}

function drawnBar({ label, p, number, isFound }, y, width, { tones }) {
  const strip = (share, fill) => shape("rect", { x: 7, y, width: (width - 14) * share, height: 18, rx: 4, fill });
  const text = { y: y + 13.5, ...(isFound && { fill: "#fff" }) };
  return [
    strip(1, isFound ? tones.accent[0] : "#f0f3f5"),
    strip(isFound ? 0 : (p ?? 0), "#a5dcd6"),
    shape("text", { x: 12, ...text }, ...lines(label, "12.5px", width - 30 - 7.5 * number.length, 1)),
    shape("text", { x: width - 12, "text-anchor": "end", ...text }, number),
  ];
}

function drawnNode(node, painter, mostBars) {
  const { kind, width, height } = node;
  const [stroke, fill] = painter.coloursOf(node);
  const [x, anchor] = kind === "utility" ? [width / 2, "middle"] : [11, "start"];
  const size = sizeOfLabel(node, width - 22, FONT);
  const name = lines(node.label, `bold ${size}px`, width - 22, node.lines);
  const top = HEADING + LINE * (node.lines - 1) + 1;
  const bars = barsOf(node, mostBars);
  const foot = lines(footOf(node), "12.5px", width - 22, 1);
  return shape(
    "g",
    { transform: `translate(${node.bounds.slice(0, 2)})` },
    shape("title", {}, node.label),
    kind === "utility"
      ? shape("polygon", { points: hexagon(node).join(" "), stroke, fill })
      : shape("rect", { width, height, rx: kind === "decision" ? 0 : 12, stroke, fill }),
    ...name.map((line, i) =>
      shape("text", { x, y: 20 + LINE * i, "text-anchor": anchor, "font-size": size, "font-weight": "bold" }, line)
    ),
    ...bars.flatMap((bar, i) => drawnBar(bar, top + BAR * i, width, painter)),
    shape("text", { x: width / 2, y: top + BAR * bars.length + 14, "text-anchor": "middle" }, ...foot),
  );
}

function picture({ nodes, arcs, painter }, mostBars) {
  const [left, top, right, bottom] = boundsOfAll([...nodes, ...arcs]);
  const [x, y] = [left - MARGIN, top - MARGIN];
  const [width, height] = [right + MARGIN - x, bottom + MARGIN - y].map(Math.ceil);
  const text = { "font-family": FONT, "font-size": 12.5, fill: painter.colours.ink };
  const svg = shape("svg", { viewBox: `${x} ${y} ${width} ${height}`, width, height, ...text });
  svg.append(shape("rect", { x, y, width, height, fill: "#fff" }));
  for (const arc of arcs) svg.append(...drawnArc(arc, painter));
  for (const node of nodes) svg.append(drawnNode(node, painter, mostBars));
  return { text: new XMLSerializer().serializeToString(svg), width, height };
}

// At twice the size, or as large as a canvas can be.
async function png({ text, width, height }) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.min(2, LONGEST_SIDE / Math.max(width, height), Math.sqrt(MOST_PIXELS / (width * height)));
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

// `format` is "svg" or "png".
export async function savePicture(view, mostBars, name, format) {
  const drawn = picture(view, mostBars);
  const href = URL.createObjectURL(
    format === "png" ? await png(drawn) : new Blob([drawn.text], { type: "image/svg+xml" }),
  );
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
