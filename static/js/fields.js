// Keyboard habits, and keeping fields and lists true to the server after a morph.
import { byId, isComposing, on, whenDrawn } from "./dom.js";

on("keydown", "form input", (event) => {
  if (event.key === "Enter" && isComposing(event) && !event.isComposing) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const field = event.target.closest("input, textarea");
  const isEditing = field && !(field.matches("#grid input, #coming-cell") && field.value === field.defaultValue);
  if (!(event.ctrlKey || event.metaKey) || isEditing || byId("dialog").open) return;
  const key = event.key.toLowerCase();
  const button = byId(key === "y" || (key === "z" && event.shiftKey) ? "redo" : key === "z" ? "undo" : "");
  if (!button || !byId("act")) return;
  event.preventDefault();
  // The button may be disabled now and yet be enabled by a request that is under way.
  htmx.ajax("POST", byId("act").getAttribute("hx-post"), { source: byId("act"), buttonId: button.id });
});

// A morph changes a menu's `selected` attributes, which a menu that was used no longer follows.
whenDrawn((ctx) => {
  if (!ctx || !byId("version")) return;
  for (const select of document.querySelectorAll("#stage select")) {
    select.value = (select.querySelector("[selected]") ?? select.options[0])?.value;
  }
});

// A morph leaves a focused field alone, even one that nobody has typed in.
let untouched = null;
document.addEventListener("htmx:before:swap", () => {
  const field = document.activeElement;
  untouched = field.matches("input[value]:not(#grid input)") && field.value === field.defaultValue ? field : null;
});
whenDrawn(() => {
  if (untouched && untouched.value !== untouched.defaultValue) untouched.value = untouched.defaultValue;
});

// A setting shows the value in force, not one that was refused or that another tab has changed.
const showValuesInForce = (menu) => menu.querySelectorAll("input[type=number]").forEach((field) => (field.value = field.defaultValue));
on("toggle", "#settings", (_, menu) => menu.open || showValuesInForce(menu), { capture: true });
whenDrawn((ctx) => {
  if (byId("settings") && ctx?.response?.status >= 400) showValuesInForce(byId("settings"));
});

// A list that turns to other rows starts again at its top.
const rewind = (changes) => changes.forEach(({ target }) => (target.scrollTop = 0));
new MutationObserver(rewind).observe(document.body, { subtree: true, attributeFilter: ["data-listing"] });
