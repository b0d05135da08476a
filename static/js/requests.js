// What every request carries, and what happens around it.
import { byId, on, whenDrawn } from "./dom.js";

const running = new Set();
const jobs = new Map();
let waiting = [];
// Showing a shorter wait would only lengthen it.
const NOTICEABLE_MS = 100;
let slowness;

export const isIdle = () => running.size === 0;

/** Runs once no request is under way or queued. */
export function whenIdle(action) {
  if (isIdle()) action();
  else waiting.push(action);
}

export function tell(text, className = "toast problem") {
  const toast = Object.assign(document.createElement("p"), { className, textContent: text });
  toast.dataset.dismiss = "";
  byId("messages").replaceChildren(toast);
}

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.matches("[data-here]")) ctx.request.action = byId("act").getAttribute("hx-post");
});

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  const source = ctx.sourceElement;
  if (source.id === "live") return;
  running.add(ctx);
  document.body.dataset.jsWaiting = "";
  slowness ??= setTimeout(() => (document.body.dataset.jsSlow = ""), NOTICEABLE_MS);
  // Read when the request leaves the queue, so that quick edits in one tab do not look stale.
  const pulse = byId("pulse")?.dataset.pulse;
  if (pulse) ctx.request.headers["Wakagi-Revision"] = pulse.split(".")[1];
  if (source.matches("[data-push]")) ctx.request.headers["Wakagi-Push"] = "true";
  // A view that is left needs its job no longer.
  if (!source.dataset.job && !ctx.unasked) jobs.get("job")?.request.abort();
  if (source.dataset.job) {
    jobs.set(source.dataset.job, ctx);
    // A style for htmx's own class would cost every click a frame.
    source.dataset.jsRunning = "";
  }
  if (!ctx.unasked) byId("messages").replaceChildren();
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  delete ctx.sourceElement.dataset.jsRunning;
  // A moment later, the next request in the queue has started.
  setTimeout(() => {
    running.delete(ctx);
    while (isIdle() && waiting.length) waiting.shift()();
    if (!isIdle()) return;
    slowness = clearTimeout(slowness);
    delete document.body.dataset.jsWaiting;
    delete document.body.dataset.jsSlow;
  });
});

document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx && !ctx.unasked && ctx.sourceElement.id !== "live") tell(byId("messages").dataset.failed);
});

// A proxy's own error page has no message for us to show.
document.addEventListener("htmx:response:error", ({ detail: { ctx } }) => {
  if (!ctx.text.includes("<hx-partial") && ctx.sourceElement.id !== "live") tell(byId("messages").dataset.failed);
});

// The server answers between the two clicks of a double click, which would then land on the next step.
const DOUBLE_CLICK_MS = 500;
let clickedAt = -Infinity;
document.addEventListener(
  "click",
  (event) => {
    const button = event.target.closest("[data-once]");
    if (button && event.detail > 1 && event.timeStamp - clickedAt < DOUBLE_CLICK_MS) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    clickedAt = event.timeStamp;
    if (!button || !event.detail) return;
    button.toggleAttribute("data-js-resting", true);
    setTimeout(() => button.removeAttribute("data-js-resting"), DOUBLE_CLICK_MS);
  },
  { capture: true },
);

on("click", "[data-cancel]", (_, button) => {
  jobs.get(button.dataset.cancel)?.request.abort();
  byId(button.dataset.cancel).replaceChildren();
});

// Leaving the page would drop any edits still in the queue.
on("click", "[data-visit], .tabs a", (event, link) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || (link.href && byId("stage").querySelector("progress"))) return;
  event.preventDefault();
  whenIdle(() => location.assign(link.dataset.visit ?? link.href));
});

whenDrawn(() => {
  const link = document.querySelector("[data-go]");
  link?.remove();
  if (link) location[location.pathname === "/resume" ? "replace" : "assign"](link.href);
});

// A page restored by Back may show work that this browser has since left behind.
addEventListener("pageshow", (event) => event.persisted && location.reload());
