// While the page shows the play form, sends it after a pause long enough to read the curves.
import { byId, whenDrawn } from "./dom.js";

const PAUSE_MS = 1800;
let timer;

document.addEventListener("htmx:config:request", () => clearTimeout(timer));
whenDrawn((ctx) => {
  clearTimeout(timer);
  if (byId("play") && ctx?.response?.status === 200) timer = setTimeout(() => byId("play")?.requestSubmit(), PAUSE_MS);
});
