// A study remembers its settings, follows its sliders, and keeps its job running for as long as the screen needs it.
import { byId, on, whenDrawn } from "./dom.js";
import { holdUpdatesWhile } from "./requests/live.js";
import { getInTurn, lastWaiting, pageAddress } from "./requests/queue.js";

// The settings are in the address, so it is enough to put them in the tab that leads back.
whenDrawn(() => {
  try {
    const settings = byId("study")?.dataset.settings;
    if (settings) sessionStorage.setItem(location.pathname, settings);
    for (const tab of document.querySelectorAll("#bar .tabs a")) {
      const kept = sessionStorage.getItem(tab.pathname);
      if (kept) tab.setAttribute("href", tab.pathname + (kept === "?" ? "" : kept));
    }
  } catch {
    // A browser that blocks storage starts each visit from the defaults.
  }
});

// A slider asks for the screen at each position. One that is still waiting gives way to the next.
let wish = null;
let isHeld = false;
holdUpdatesWhile(() => isHeld);
on("pointerdown", "[data-slides]", () => (isHeld = true));
for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, () => (isHeld = false));

on("input", "[data-slides]", (_, { id, name, value }) => {
  if (wish?.id === id && lastWaiting()?.slide === wish) return void (wish.value = value);
  const slide = (wish = { id, value });
  getInTurn(() => byId(id) && `${byId(id).dataset.slides}&${name}=${slide.value}`, { slide });
});

// A slider shows what is drawn, unless it has moved on since.
whenDrawn((ctx) => {
  const ahead = ctx?.slide === wish ? null : wish;
  for (const slider of document.querySelectorAll("[data-slides]")) slider.value = ahead?.id === slider.id ? ahead.value : slider.defaultValue;
});
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => ctx.slide === wish && (wish = null));

let job = null;
on("htmx:before:request", ".study-job .again", ({ detail: { ctx } }) => {
  // htmx is about to cancel the last job's stream, which throws if it has been aborted first.
  if (job) setTimeout(job.request.abort);
  job = ctx;
  byId("job").replaceChildren();
});
whenDrawn(() => job?.sourceElement.isConnected === false && job.request.abort());

on("click", "[data-cancel=job]", () => {
  job.request.abort();
  byId("job").textContent = byId("job").parentElement.dataset.cancelled;
});

// A job ends by drawing the screen that asked for it, which the student may have changed since.
on("htmx:sse:before:message", ".study-job", (event, box) => {
  if (!event.detail.message.data.includes('hx-target="#stage"') || box.dataset.drawn === byId("study").dataset.drawn) return;
  event.preventDefault();
  box.removeAttribute("id");
  box.removeAttribute("hx-morph-skip");
  box.replaceChildren();
  getInTurn(pageAddress, { unasked: true });
});
