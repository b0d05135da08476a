// What happens around a request: messages, jobs, double clicks and leaving the page.
import { byId, on, whenDrawn } from "../dom.js";
import { isIdle, whenIdle } from "./queue.js";

const jobs = new Map();

export function tell(text, className = "toast problem") {
  const toast = Object.assign(document.createElement("p"), { className, textContent: text });
  toast.dataset.dismiss = "";
  byId("messages").replaceChildren(toast);
}

// Only a new action clears a message: one that was already queued must not hide why the one before it failed.
document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => ctx.unasked || byId("messages").replaceChildren());

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  const source = ctx.sourceElement;
  if (source.dataset.job) {
    jobs.set(source.dataset.job, ctx);
    source.dataset.jsRunning = "";
  }
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => delete ctx.sourceElement.dataset.jsRunning);

document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx && !ctx.unasked) tell(byId("messages").dataset.failed);
});

// A proxy's own error page has no message for us to show.
document.addEventListener("htmx:response:error", ({ detail: { ctx } }) => {
  if (!ctx.text.includes("<hx-partial")) tell(byId("messages").dataset.failed);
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
on("click", "[data-visit], #bar a[href]:not([hx-get])", (event, link) => {
  if (isIdle() && link.href) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey || (link.href && byId("stage").querySelector("progress"))) return;
  event.preventDefault();
  whenIdle(() => location.assign(link.dataset.visit ?? link.href));
});

whenDrawn(() => {
  const link = document.querySelector("[data-go]");
  link?.remove();
  if (link) location[document.querySelector("[data-posts-hash]") ? "replace" : "assign"](link.href);
});

// A page restored by Back may show work that this browser has since left behind.
addEventListener("pageshow", (event) => event.persisted && location.reload());
