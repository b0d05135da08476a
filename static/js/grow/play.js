// While the page shows the play form, sends it after a pause long enough to read the screen. The form may set its length.
import { byId, submit } from "../dom.js";
import { isIdle } from "../requests/queue.js";

const PAUSE_MS = 1800;
let timer;

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  clearTimeout(timer);
  if (ctx.sourceElement.id === "play" && ctx.response?.status >= 400) return;
  timer = setTimeout(() => isIdle() && byId("play") && submit(byId("play")), byId("play")?.dataset.pause ?? PAUSE_MS);
});
