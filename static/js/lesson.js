// On a narrow screen, a step is done far below the lesson. A button leads back to its question or hint.
import { byId, on, whenDrawn } from "./dom.js";

const WAITING = "#lesson-hint, #lesson .answers";
const watcher = new IntersectionObserver((entries) => (byId("to-lesson").hidden = entries.at(-1).isIntersecting));

whenDrawn(() => {
  const waiting = document.querySelector(WAITING);
  watcher.disconnect();
  if (waiting) watcher.observe(waiting);
  else byId("to-lesson").hidden = true;
});

on("click", "#to-lesson", () => {
  byId("lesson").scrollIntoView();
  byId("lesson").querySelector("button:enabled").focus({ preventScroll: true });
});
