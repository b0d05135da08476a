// Keeps what has been typed in a survey's forms from being lost.
import { byId, on, whenDrawn } from "./dom.js";

// A pause, or closing the survey, takes the form away for a while. Only this page remembers what it held.
const typed = new Map();

on("input", "[data-survey-kept]", (_, form) => {
  for (const field of form.querySelectorAll("input[id], select")) typed.set(field.id, { value: field.value, checked: field.checked });
});

whenDrawn((ctx) => {
  for (const [id, { value, checked }] of typed) {
    const field = byId(id);
    if (!field) continue;
    if (field.matches("[type=radio], [type=checkbox]")) field.checked = checked;
    else if (field.value !== value) field.value = value;
  }
  const next = !ctx?.unasked && document.querySelector("[data-survey-next]");
  if (next) {
    next.focus({ preventScroll: true });
    // With its question and the note under it, which focusing alone may leave out of sight.
    next.closest("fieldset").scrollIntoView({ block: "center" });
  }
});

let isEdited = false;
on("input", "#survey-draft", () => (isEdited = true));
on("click", ".survey-examples a", (event, link) => {
  if (isEdited && !confirm(link.parentElement.dataset.confirm)) event.preventDefault();
});
