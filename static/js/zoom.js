// Zooming and panning a tree. The server draws it to fit the size in its canvas's `data-drawn-for`.
import { byId, on, whenDrawn } from "./dom.js";
import { getInTurn, pageAddress, whenIdle } from "./requests/queue.js";

const LARGEST = 1.2;
// Sizes are told in steps, so that similar windows share the server's drawings.
const STEP = 10;
const chosenScales = new Map();
let pan = null;

// Measuring a canvas before its tree has a size would lay the page out twice, so each is measured as it changes.
const rooms = new WeakMap();
const watcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.isConnected) requestAnimationFrame(() => target.isConnected && remeasure(target));
    else watcher.unobserve(target);
  }
});

function measure(canvas) {
  const style = getComputedStyle(canvas);
  const unit = parseFloat(style.fontSize) / 14;
  // A canvas with a maximum height takes its height from the tree.
  const [width, height] = [canvas.offsetWidth - 2, (parseFloat(style.maxHeight) || canvas.offsetHeight) - 2];
  const least = unit * Number(style.getPropertyValue("--least-scale"));
  const largest = unit * (Number(style.getPropertyValue("--largest-scale")) || LARGEST);
  rooms.set(canvas, { unit, largest, least, width, height, beside: canvas.nextElementSibling });
}

function fittingScale(canvas) {
  const [room, { width, height }] = [rooms.get(canvas), canvas.firstElementChild.viewBox.baseVal];
  return Math.min(room.largest, room.width / width, room.height / height);
}

function scaleOf(canvas) {
  const chosen = chosenScales.get(canvas.id);
  return chosen === "fit" ? fittingScale(canvas) : (chosen ?? Math.max(rooms.get(canvas).least, fittingScale(canvas)));
}

function draw(canvas) {
  const tree = canvas.firstElementChild;
  tree.style.width = `${tree.viewBox.baseVal.width * scaleOf(canvas)}px`;
  canvas.toggleAttribute("data-js-whole", !chosenScales.has(canvas.id) && scaleOf(canvas) === fittingScale(canvas) && scaleOf(canvas) >= 1);
}

const canvases = () => [...document.querySelectorAll("[data-drawn-for]")];

/** The size that the server is told, once it is known. Trees side by side are drawn for the smaller canvas. */
function toldSize() {
  const measured = canvases().map((canvas) => rooms.get(canvas));
  if (!measured.length || measured.includes(undefined)) return null;
  const smallest = (side) => Math.min(...measured.map((room) => Math.floor(room[side] / room.unit / STEP) * STEP));
  return `${smallest("width")}x${smallest("height")}`;
}

// Each size is asked for once between the user's actions, so that a failing server is not asked for ever.
const asked = new Set();
for (const type of ["click", "keydown", "resize"]) addEventListener(type, () => asked.clear(), { capture: true });

/** Whether the server would draw this tree in another form, if it knew the size of its canvas. */
function needsRefit(canvas) {
  const told = toldSize();
  if (!told || told === canvas.dataset.drawnFor || asked.has(told) || byId("play")) return false;
  return "reduced" in canvas.dataset || fittingScale(canvas) < rooms.get(canvas).unit;
}

function refit() {
  if (!canvases().some(needsRefit)) return;
  asked.add(toldSize());
  getInTurn(pageAddress, { unasked: true });
}

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  if (toldSize()) ctx.request.headers["Wakagi-Canvas"] = toldSize();
});

function reveal(canvas) {
  const chosen = canvas.querySelector(".node.selected") ?? canvas.querySelector(".node");
  const boxes = [chosen, ...canvas.querySelectorAll(".node.preview")].map((node) => node.getBoundingClientRect());
  // While nothing that matters has moved, the user's own scrolling stands.
  const place = [chosen.id, boxes.length, canvas.scrollHeight, canvas.offsetWidth].join();
  if (canvas.dataset.jsPlace === place) return;
  canvas.dataset.jsPlace = place;
  const frame = canvas.getBoundingClientRect();
  const shift = (start, end) => {
    let [low, high] = [Math.min(...boxes.map((box) => box[start])), Math.max(...boxes.map((box) => box[end]))];
    if (high - low > frame[end] - frame[start]) [low, high] = [boxes[0][start], boxes[0][end]];
    const isInside = low >= frame[start] && high <= frame[end];
    return isInside ? 0 : (low + high - frame[start] - frame[end]) / 2;
  };
  canvas.scrollBy(shift("left", "right"), shift("top", "bottom"));
}

function redraw(canvas) {
  draw(canvas);
  reveal(canvas);
  if (canvases().some(needsRefit)) setTimeout(whenIdle, 0, refit);
}

function remeasure(canvas) {
  measure(canvas);
  watcher.observe(canvas);
  redraw(canvas);
}

// The watcher would notice the regions come or go too, but a frame late.
const isMeasured = (canvas) => rooms.get(canvas)?.beside === canvas.nextElementSibling;
whenDrawn(() => canvases().forEach((canvas) => (isMeasured(canvas) ? redraw : remeasure)(canvas)));
addEventListener("resize", () => canvases().forEach(remeasure));

/** Keeps the point at (x, y) on the screen where it is. */
function zoom(canvas, factor, x, y) {
  const tree = canvas.firstElementChild;
  const before = tree.getBoundingClientRect();
  chosenScales.set(canvas.id, factor ? Math.max(0.05, Math.min(scaleOf(canvas) * factor, 3)) : "fit");
  draw(canvas);
  const after = tree.getBoundingClientRect();
  const grown = after.width / before.width;
  canvas.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
}

on("click", "[data-zoom]", (_, button) => {
  const canvas = button.closest(".tree-view, .panel").querySelector("[data-drawn-for]");
  const { x, y, width, height } = canvas.getBoundingClientRect();
  zoom(canvas, Number(button.dataset.zoom), x + width / 2, y + height / 2);
});

on(
  "wheel",
  "[data-drawn-for]",
  (event, canvas) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(canvas, Math.exp(-Math.max(-25, Math.min(event.deltaY, 25)) / 100), event.clientX, event.clientY);
  },
  { passive: false },
);

// Fingers scroll by themselves; a mouse drags the background.
on("pointerdown", "[data-drawn-for] .tree", (event, tree) => {
  if (event.pointerType !== "mouse" || event.button || event.target.closest("a")) return;
  pan = tree.parentElement;
  pan.toggleAttribute("data-js-panning", true);
});
document.addEventListener("pointermove", (event) => pan?.scrollBy(-event.movementX, -event.movementY));
document.addEventListener("pointerup", () => {
  pan?.removeAttribute("data-js-panning");
  pan = null;
});
