// A due date in the teacher's time zone, and where the keyboard goes when a question is finished.
import { byId, on, whenDrawn } from "./dom.js";

const MINUTE_MS = 60_000;
const twoDigits = (count) => String(Math.floor(count)).padStart(2, "0");

// The offset is that of the day itself, as the clocks may change before it.
on("input", "#homework-due", (_, field) => {
  const behind = new Date(field.value).getTimezoneOffset();
  const offset = `${behind > 0 ? "-" : "+"}${twoDigits(Math.abs(behind) / 60)}:${twoDigits(Math.abs(behind) % 60)}`;
  byId("homework-due-sent").value = field.value && field.value + offset;
});

function showDue() {
  const [field, due] = [byId("homework-due"), new Date(byId("homework-due-sent").value)];
  field.value = isNaN(due) ? "" : new Date(due - due.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}

// The marks are drawn again with every answer, which must not undo a date that is being chosen.
let unsaved = null;
document.addEventListener("htmx:before:swap", () => (unsaved = byId("homework-due-sent")?.value));

whenDrawn((ctx) => {
  if (ctx && byId("homework-due")) byId("homework-due-sent").value = unsaved;
  else if (byId("homework-due")) showDue();
});

whenDrawn((ctx) => {
  const question = ctx?.request?.body?.get?.("question");
  if (!question || byId(`homework-${question}-form`) || !document.activeElement.matches("body, #stage")) return;
  byId(`homework-${question}-solution`)?.querySelector("summary").focus();
});
