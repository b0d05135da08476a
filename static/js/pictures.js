// Saves any chart on the screen as a standalone SVG or PNG, by tracing what the browser has drawn.
import { copyExport, exportAt } from "./copying.js";
import { byId, on, whenDrawn } from "./dom.js";
import { tell } from "./requests/requests.js";

const SVG = "http://www.w3.org/2000/svg";
export const CHARTS = "#stage :is(.card:not(.shut), figure:has(svg), .matrix, .importance, .drawn, .tree-view .tree:not(figure *))";
const LEFT_OUT = ".unseen, details, form, input, button:not(.thumb), .slider, title";
const PAINT = `fill fill-opacity stroke stroke-opacity stroke-width stroke-dasharray stroke-linecap stroke-linejoin opacity
  paint-order font-size font-weight text-anchor`.split(/\s+/);
// Safari's limit on a canvas.
const MOST_PIXELS = 16_000_000;

function make(name, attributes, parent) {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent?.appendChild(element) ?? element;
}

/** Styles become attributes, which every drawing program understands. */
function copyDrawing(source, parent) {
  const style = getComputedStyle(source);
  if (style.display === "none" || source.matches(LEFT_OUT)) return null;
  const kept = [...source.attributes].filter(({ name }) => !/^(hx-|data-|aria-|id$|class$|href$|style$|role$|tabindex$)/.test(name));
  const copy = make(source.tagName === "a" ? "g" : source.tagName, Object.fromEntries(kept.map((a) => [a.name, a.value])), parent);
  for (const name of PAINT) copy.setAttribute(name, style.getPropertyValue(name));
  for (const child of source.childNodes) child instanceof Element ? copyDrawing(child, copy) : copy.append(child.textContent);
  return copy;
}

function copyText(node, style, place, parent) {
  const range = new Range();
  const lines = new Map();
  let offset = 0;
  for (const letter of node.textContent) {
    range.setStart(node, offset);
    range.setEnd(node, (offset += letter.length));
    const box = place(range.getBoundingClientRect());
    if (!box.width) continue;
    if (!lines.has(box.y)) {
      const look = { x: box.x, y: box.y + box.height * 0.8, fill: style.color, "font-size": style.fontSize, "font-weight": style.fontWeight };
      lines.set(box.y, make("text", { ...look, "xml:space": "preserve" }, parent));
    }
    lines.get(box.y).append(/[\0-\x1f]/.test(letter) ? " " : letter);
  }
}

function copyBox(element, place, parent) {
  const style = getComputedStyle(element);
  if (element.matches(LEFT_OUT) || !element.getClientRects().length) return;
  const box = place(element.getBoundingClientRect());
  if (element instanceof SVGElement) {
    const copy = copyDrawing(element, parent);
    return Object.entries(box).forEach(([name, value]) => copy.setAttribute(name, value));
  }
  const stroke = parseFloat(style.borderBottomWidth) && parseFloat(style.borderLeftWidth) ? style.borderLeftColor : "none";
  const fill = style.backgroundColor === "rgba(0, 0, 0, 0)" ? "none" : style.backgroundColor;
  if (fill !== "none" || stroke !== "none") make("rect", { ...box, rx: Math.min(parseFloat(style.borderRadius) || 0, box.height / 2), fill, stroke }, parent);
  if (stroke === "none" && parseFloat(style.borderLeftWidth)) make("path", { d: `M${box.x} ${box.y}v${box.height}`, stroke: style.borderLeftColor }, parent);
  for (const child of element.childNodes) {
    if (child instanceof Element) copyBox(child, place, parent);
    else if (child instanceof Text) copyText(child, style, place, parent);
  }
}

async function fontFace() {
  const bytes = await (await fetch(document.querySelector("link[as=font]").href)).arrayBuffer();
  const data = btoa([...new Uint8Array(bytes)].map((byte) => String.fromCharCode(byte)).join(""));
  return `<style>@font-face{font-family:Inter;font-weight:400 750;src:url(data:font/woff2;base64,${data})}</style>`;
}

async function trace(chart) {
  // Nothing may be scrolled away or cut short while it is measured.
  chart.toggleAttribute("data-js-tracing", true);
  const frame = chart.getBoundingClientRect();
  const [width, height] = [frame.width, frame.height].map((size) => Math.ceil(size) + 16);
  const look = { "font-family": getComputedStyle(chart).fontFamily, "xml:lang": document.documentElement.lang };
  const svg = make("svg", { viewBox: `0 0 ${width} ${height}`, width, height, ...look });
  make("rect", { width, height, fill: "#fff" }, svg);
  copyBox(chart, (box) => ({ x: box.x - frame.x + 8, y: box.y - frame.y + 8, width: box.width, height: box.height }), svg);
  chart.removeAttribute("data-js-tracing");
  // Added as text: the page's own policy forbids making a style element.
  return new XMLSerializer().serializeToString(svg).replace(/<\/svg>$/, `${await fontFace()}</svg>`);
}

const asBlob = (text) => new Blob([text], { type: "image/svg+xml" });

async function asPng(text) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(asBlob(text)) });
  await image.decode();
  const scale = Math.min(3, Math.sqrt(MOST_PIXELS / image.width / image.height), 16_000 / Math.max(image.width, image.height));
  if (scale < 0.6) return null;
  const canvas = Object.assign(document.createElement("canvas"), { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function save(blob, name) {
  if (!blob) return tell(byId("export-png").dataset.failed);
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name }).click();
}

const nameOf = (chart) =>
  (chart.querySelector(".card-head b, figcaption > b, caption .term")?.textContent ??
    (chart.matches("svg") ? chart : chart.querySelector("svg[aria-label]"))?.getAttribute("aria-label") ??
    document.querySelector("#stage h2").textContent).trim();

whenDrawn(() => {
  const list = byId("pictures");
  if (!list || list.children.length > 1) return;
  for (const chart of document.querySelectorAll(CHARTS)) {
    const item = list.appendChild(document.createElement("li"));
    item.appendChild(document.createElement("span")).textContent = nameOf(chart);
    const name = `${list.dataset.title} ${nameOf(chart)}`;
    for (const [label, use] of [
      ["SVG", (text) => save(asBlob(text), `${name}.svg`)],
      ["PNG", async (text) => save(await asPng(text), `${name}.png`)],
      [byId("copy-svg").textContent, copyExport],
    ]) {
      const button = Object.assign(document.createElement("button"), { textContent: label, ariaLabel: `${nameOf(chart)} ${label}` });
      button.onclick = async () => use(await trace(chart), button);
      item.append(button);
    }
  }
});

on("click", "[data-png-of]", async (_, button) => {
  const text = await exportAt(button.dataset.pngOf);
  if (text !== null) save(await asPng(text), `${byId("pictures").dataset.title}.png`);
});

on("click", "[data-print]", () => print());
