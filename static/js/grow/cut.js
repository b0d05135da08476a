// Choosing a threshold: drag, tap, type or step. The line moves at once; the numbers follow from the server.
import { byId, isComposing, on, whenDrawn } from "../dom.js";
import { holdUpdatesWhile } from "../requests/live.js";
import { getInTurn, lastWaiting } from "../requests/queue.js";

const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -1e6, End: 1e6 };

let drag = null;
let typing;
let typedAt = 0;
let isTyped = false; // the field holds the user's own text

holdUpdatesWhile(() => drag || Date.now() - typedAt < 2500);

const columnOf = (chart) => chart.closest("[data-curve]").dataset.curve;

/** Queues a choice of cut. One that is still last in the queue, and that this one overrules or extends, gives way. */
function ask(wish) {
  const last = lastWaiting()?.wish;
  const isSameSlider = last && last.column === wish.column && last.chart === wish.chart;
  if (isSameSlider && last.step * wish.step > 0) last.step += wish.step;
  else if (isSameSlider && "near" in last && "near" in wish) last.near = wish.near;
  else if (isSameSlider && "cut" in last && "cut" in wish) last.cut = wish.cut;
  else getInTurn(() => addressOf(wish), { wish });
}

function addressOf({ column = byId("threshold")?.dataset.column, chart, ...choice }) {
  if (!byId("grow") || column === undefined) return null;
  const query = new URLSearchParams(byId("grow").dataset.address);
  if (query.get("column") !== column || "near" in choice) query.delete("blank");
  for (const name of ["cut", "right"]) query.delete(name);
  if ("step" in choice) {
    choice.cut = chart ? byId(chart)?.dataset.cut : byId("threshold")?.defaultValue;
    if (!choice.cut) return null;
    choice.step = Math.max(-1e6, Math.min(choice.step, 1e6));
  }
  for (const [name, value] of Object.entries({ column, ...choice })) query.set(name, value);
  return `?${query}`;
}

function showLine() {
  const chart = byId(drag.id);
  chart?.querySelector(".cutter").style.setProperty("transform", `translateX(${drag.x}px)`);
  chart?.toggleAttribute("data-js-dragging", true);
}

function follow(event) {
  const chart = byId(drag.id);
  if (!chart) return;
  const [frame, units] = [chart.getBoundingClientRect(), chart.firstElementChild.viewBox.baseVal];
  const near = Math.max(0, Math.min((event.clientX - frame.left) / frame.width, 1)).toFixed(3);
  drag.x = units.x + near * units.width;
  showLine();
  if (near !== drag.asked) ask({ column: columnOf(chart), near: (drag.asked = near) });
}

on("pointerdown", ".curve[role=slider]", (event, chart) => {
  if (event.button || !event.isPrimary) return;
  drag = { id: chart.id, from: event.clientX };
  finishTyping();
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
  finishTyping();
  ask({ column: columnOf(chart), chart: chart.id, step: STEPS[event.key] });
});

// Captured, so as to see a menu or a message before the same key closes it.
document.addEventListener(
  "keydown",
  (event) => {
    const isForAnother = isComposing(event) || document.querySelector("dialog[open], .menu[open], #messages > *");
    if (event.key === "Escape" && !isForAnother) byId("cancel")?.click();
  },
  { capture: true },
);

function askTyped(field) {
  typing = clearTimeout(typing);
  // The field belongs to whichever variable the requests ahead of this one leave chosen.
  ask({ cut: field.value });
}

/** A threshold that was typed a moment ago goes ahead of the next action. */
function finishTyping() {
  if (typing && byId("threshold")) askTyped(byId("threshold"));
  [isTyped, typedAt] = [false, 0];
}

for (const type of ["input", "compositionend"]) {
  on(type, "#threshold", (event, field) => {
    [isTyped, typedAt] = [true, Date.now()];
    clearTimeout(typing);
    typing = event.isComposing ? undefined : setTimeout(askTyped, 250, field);
  });
}

on("keydown", "#threshold", (event, field) => {
  if (isComposing(event) || field.readOnly) return;
  // Enter shows the arithmetic; only the button applies it.
  if (event.key === "Enter") askTyped(field);
  else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    finishTyping();
    ask({ step: STEPS[event.key] });
  } else return;
  event.preventDefault();
});

// Captured, so as to run before the other action takes its place in the queue.
document.addEventListener("htmx:config:request", ({ target }) => target === document.body || finishTyping(), { capture: true });

// Apply sends the cut that the requests ahead of it leave on the screen.
on("htmx:config:request", "#apply", ({ detail: { ctx } }, form) => {
  if (ctx.sourceElement !== form) return;
  ctx.prepare = ({ request }) => {
    if (!byId("apply-button")) return false;
    request.body = new URLSearchParams([...byId("apply").querySelectorAll("input[name]")].map((input) => [input.name, input.defaultValue]));
  };
});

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
