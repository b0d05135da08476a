// While a picture of Many trees is presented, a clicker takes its steps. The up and down arrows still change the chart.
import { byId } from "./dom.js";

const BUTTONS = { ArrowLeft: "step-back", PageUp: "step-back", ArrowRight: "step-on", PageDown: "step-on" };

// On the window, so as to come before the keys of Present itself.
addEventListener(
  "keydown",
  (event) => {
    const button = document.querySelector("[data-js-presenting] .many-methods") && byId(BUTTONS[event.key]);
    if (!button || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (getComputedStyle(button).visibility === "visible") button.click();
  },
  { capture: true },
);
