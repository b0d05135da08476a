// A study remembers its settings, and keeps its job running for as long as the screen needs it.
import { byId, on, whenDrawn } from "./dom.js";
import { getInTurn, pageAddress } from "./requests/queue.js";

// The settings are in the address, so it is enough to put them in the tab that leads back.
whenDrawn(() => {
  try {
    const settings = byId("study")?.dataset.settings;
    if (settings) sessionStorage.setItem(location.pathname, settings);
    for (const tab of document.querySelectorAll("#bar .tabs a")) tab.search = sessionStorage.getItem(tab.pathname) ?? tab.search;
  } catch {
    // A browser that blocks storage starts each visit from the defaults.
  }
});

let job = null;
on("htmx:before:request", ".study-job .again", ({ detail: { ctx } }) => {
  job?.request.abort();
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
