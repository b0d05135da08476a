// Choosing a threshold: drag, tap, type or step. The line moves at once; the numbers follow from the server.
import { byId, isComposing, on, whenDrawn } from "./dom.js";
import { holdUpdatesWhile } from "./live.js";
import { isIdle, whenIdle } from "./requests.js";

const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -1e6, End: 1e6 };

let drag = null;
let wanted = null; // the newest wish not yet sent; older ones are dropped
let typing;
let typedAt = 0;
let isTyped = false; // the field holds the user's own text

holdUpdatesWhile(() => drag || wanted || Date.now() - typedAt < 2500);

const columnOf = (chart) => chart.closest("[data-curve]").dataset.curve;

function ask(wish) {
  const isScheduled = wanted;
  if (wish.step && wanted?.step && wish.column === wanted.column) wish.step += wanted.step;
  wanted = wish;
  if (!isScheduled) whenIdle(send);
}

function send() {
  const { column, chart, ...choice } = wanted;
  wanted = null;
  if (!byId("grow")) return;
  const query = new URLSearchParams(byId("grow").dataset.address);
  if (query.get("column") !== column || "near" in choice) query.delete("blank");
  for (const name of ["cut", "right"]) query.delete(name);
  if ("step" in choice) {
    choice.cut = chart ? byId(chart).getAttribute("aria-valuenow") : byId("threshold").value;
    choice.step = Math.max(-1e6, Math.min(choice.step, 1e6));
  }
  for (const [name, value] of Object.entries({ column, ...choice })) query.set(name, value);
  htmx.ajax("GET", `?${query}`);
}

function showLine() {
  const chart = byId(drag.id);
  chart?.querySelector(".cutter").style.setProperty("transform", `translateX(${drag.x}px)`);
  chart?.toggleAttribute("data-js-dragging", true);
}

function follow(event) {
  const chart = byId(drag.id);
  if (!chart) return;
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
  drag.x = Math.round(Math.max(chart.dataset.left, Math.min(x, chart.dataset.right)));
  showLine();
  if (drag.x !== drag.asked) ask({ column: columnOf(chart), near: (drag.asked = drag.x) });
}

on("pointerdown", ".curve[role=slider]", (event, chart) => {
  if (event.button || !event.isPrimary) return;
  drag = { id: chart.id, from: event.clientX };
  isTyped = false;
  chart.setPointerCapture(event.pointerId);
  // A finger may only be scrolling past.
  if (event.pointerType !== "touch") follow(event);
});

document.addEventListener("pointermove", (event) => {
  if (drag && (drag.x || Math.abs(event.clientX - drag.from) > 6)) follow(event);
});

for (const type of ["pointerup", "pointercancel"]) {
  document.addEventListener(type, (event) => {
    if (!drag) return;
    // Asking once more lets the line settle on the threshold that the server chose.
    drag.asked = null;
    if (type === "pointerup") follow(event);
    byId(drag.id)?.removeAttribute("data-js-dragging");
    drag = null;
  });
}

on("keydown", ".curve[role=slider]", (event, chart) => {
  if (event.key === "Enter") return byId("apply-button")?.focus(), event.preventDefault();
  if (!STEPS[event.key] || event.altKey) return;
  event.preventDefault();
  ask({ column: columnOf(chart), chart: chart.id, step: STEPS[event.key] });
});

function askTyped(field) {
  typing = clearTimeout(typing);
  ask({ column: field.dataset.column, cut: field.value });
}

for (const type of ["input", "compositionend"]) {
  on(type, "#threshold", (event, field) => {
    [isTyped, typedAt] = [true, Date.now()];
    clearTimeout(typing);
    if (!event.isComposing) typing = setTimeout(askTyped, 250, field);
  });
}

on("keydown", "#threshold", (event, field) => {
  if (isComposing(event) || field.readOnly) return;
  // Enter shows the arithmetic; only the button applies it.
  if (event.key === "Enter") askTyped(field);
  else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    [isTyped, typing] = [false, clearTimeout(typing)];
    ask({ column: field.dataset.column, step: STEPS[event.key] });
  } else return;
  event.preventDefault();
});

// Any other action overtakes a threshold that was typed a moment ago.
document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement !== document.body) [isTyped, typedAt, typing] = [false, 0, clearTimeout(typing)];
});

// Apply must send the cut that was last asked for, not the one still showing.
document.addEventListener(
  "submit",
  (event) => {
    // With nothing to wait for, the event must pass: Firefox ignores a submit that is fired during another.
    if (event.target.id !== "apply" || isIdle()) return;
    event.preventDefault();
    event.stopPropagation();
    const address = new URLSearchParams(byId("grow").dataset.address);
    whenIdle(() => {
      const now = new URLSearchParams(byId("grow")?.dataset.address);
      if (now.get("node") !== address.get("node") || !byId("apply-button")) return;
      byId("apply").dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true }));
    });
  },
  { capture: true },
);

let keptText = null;
document.addEventListener("htmx:before:swap", () => (keptText = isTyped ? byId("threshold")?.value : null));
whenDrawn((ctx) => {
  for (const cutter of document.querySelectorAll(".cutter[style]")) cutter.removeAttribute("style");
  if (drag?.x) showLine();
  const field = byId("threshold");
  if (!field || ctx?.response?.status >= 400) return;
  const text = keptText ?? field.defaultValue;
  if (field.value !== text) field.value = text;
});

// Bring the chosen chart into view within its own panel, without moving the page.
whenDrawn(() => {
  const [cards, chosen] = [byId("cards"), document.querySelector(".card.chosen")];
  const place = `${new URLSearchParams(byId("grow")?.dataset.address).get("node")} ${chosen?.id} ${cards?.clientHeight}`;
  if (!chosen || drag || cards.dataset.jsPlace === place) return;
  cards.dataset.jsPlace = place;
  const [outer, inner] = [cards.getBoundingClientRect(), chosen.getBoundingClientRect()];
  cards.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
});
