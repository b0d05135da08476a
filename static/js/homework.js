// The teacher's time zone for a due date, and where the keyboard goes when a question is finished.
import { byId, on, whenDrawn } from "./dom.js";

// The offset is that of the day itself, as the clocks may change before it.
on("input", "#homework-due", (_, field) => {
  if (field.value) field.form.elements.offset.value = -new Date(field.value).getTimezoneOffset();
});

whenDrawn((ctx) => {
  const question = ctx?.request.body?.get?.("question");
  if (!question || byId(`homework-${question}-form`) || !document.activeElement.matches("body, #stage")) return;
  byId(`homework-${question}-solution`)?.querySelector("summary").focus();
});
