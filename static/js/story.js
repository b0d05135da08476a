// The story: dragging its line, and carrying the penguins from one picture to the next.
// The server lists every place where the line can stop, with all that it shows there.
import { byId, on, whenDrawn } from "./dom.js";
import { holdUpdatesWhile } from "./requests/live.js";
import { lastWaiting } from "./requests/queue.js";

const all = (selector) => [...document.querySelectorAll(`#story ${selector}`)];
const stopsOf = (line) => JSON.parse(line.dataset.stops);
const isLevel = (line) => line.matches(".level");

let chosen = null; // the line that was last moved, and its stop
let isDragging = false;
holdUpdatesWhile(() => isDragging);

function show(line, stop) {
  chosen = { line, stop };
  line.setAttribute("aria-valuenow", stop.value);
  line.setAttribute("aria-valuetext", `${stop.label}, ${stop.score}`);
  line.querySelector("[data-place]").setAttribute(isLevel(line) ? "y" : "x", `${stop.at}%`);
  line.querySelector("[data-height]")?.setAttribute("cy", `${stop.height}%`);
  line.querySelector("[data-label]").textContent = stop.label;
  all("[data-reach]")[0].setAttribute(isLevel(line) ? "height" : "width", `${stop.at}%`);
  byId("wrong-count").textContent = stop.score;
  for (const side of all("[data-side]")) {
    const [colour, guess] = stop.sides[side.dataset.side];
    side.setAttribute("class", colour);
    side.querySelector("text")?.replaceChildren(guess);
  }
  for (const mark of all("[data-row]")) mark.classList.toggle("wrong", stop.wrong.includes(Number(mark.dataset.row)));
}

/** On a slow line, moves that are still waiting for their turn are sent as one. */
function send() {
  const [{ line, stop }, waiting] = [chosen, lastWaiting()];
  const prepare = (ctx) => ctx.request.body.set(line.dataset.name, stop.value);
  if (waiting?.line === line) waiting.prepare = prepare;
  else htmx.ajax("POST", byId("move").action, { line, prepare });
}

function follow(event, line) {
  const box = line.querySelector("rect").getBoundingClientRect();
  const at = 100 * (isLevel(line) ? (event.clientY - box.top) / box.height : (event.clientX - box.left) / box.width);
  show(line, stopsOf(line).reduce((best, stop) => (Math.abs(stop.at - at) < Math.abs(best.at - at) ? stop : best)));
}

// A finger drags the line itself and scrolls the page elsewhere, where a tap still moves the line.
on("touchstart", ".story-line [data-place]", (event) => event.preventDefault(), { passive: false });
on("pointerdown", ".story-line", (event, line) => {
  if (event.button || (event.pointerType === "touch" && !event.target.closest("[data-place]"))) return;
  isDragging = true;
  line.setPointerCapture(event.pointerId);
  follow(event, line);
});
on("pointermove", ".story-line", (event, line) => isDragging && follow(event, line));
on("pointerup", ".story-line", (event, line) => {
  if (!isDragging && event.pointerType !== "touch") return;
  isDragging = false;
  follow(event, line);
  send();
});
on("pointercancel", ".story-line", () => {
  if (!isDragging) return;
  isDragging = false;
  send();
});

const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -5, PageUp: 5, Home: -Infinity, End: Infinity };
on("keydown", ".story-line", (event, line) => {
  if (!(event.key in KEYS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const stops = stopsOf(line);
  const index = stops.findIndex((stop) => stop.value === Number(line.getAttribute("aria-valuenow")));
  show(line, stops[Math.min(Math.max(index + KEYS[event.key], 0), stops.length - 1)]);
  send();
});

function centreOf(element) {
  const box = element.getBoundingClientRect();
  return [box.left + box.width / 2, box.top + box.height / 2];
}

let before = new Map(); // each penguin's place, by row
let step = byId("story")?.dataset.step;
document.addEventListener("htmx:before:swap", () => {
  before = new Map(all("[data-row]").map((mark) => [mark.dataset.row, centreOf(mark)]));
});

function moveMarks() {
  const marks = all("[data-row]");
  for (const mark of marks) mark.getAnimations().forEach((animation) => animation.cancel());
  const places = marks.map(centreOf);
  marks.forEach((mark, index) => {
    const [start, [x, y]] = [before.get(mark.dataset.row), places[index]];
    const timing = { duration: 800, delay: 4 * index, easing: "ease-in-out", fill: "backwards" };
    if (!start) return mark.animate([{ opacity: 0, transform: "translateY(-2em)" }, {}], { ...timing, delay: 300 + 8 * index });
    if (Math.hypot(start[0] - x, start[1] - y) < 1) return;
    const via = mark.dataset.via ? all(mark.dataset.via).map(centreOf) : [];
    const way = [start, ...via, [x, y]].map((place) => ({ transform: `translate(${place[0] - x}px, ${place[1] - y}px)` }));
    mark.animate(way, via.length ? { ...timing, duration: 1400, delay: 0 } : timing);
  });
}

whenDrawn((ctx) => {
  if (!ctx) return;
  if (step !== byId("story")?.dataset.step) {
    step = byId("story")?.dataset.step;
    scrollTo(0, 0);
    isDragging = false;
  }
  // A reply may be to an earlier move than the reader's last.
  if (chosen?.line.isConnected && (isDragging || lastWaiting()?.line)) show(chosen.line, chosen.stop);
  if (!ctx.line && !matchMedia("(prefers-reduced-motion: reduce)").matches) moveMarks();
});
