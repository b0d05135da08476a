// The table's cells behave as in a spreadsheet. Row -1 holds the columns' names.
//
// The cursor never waits for the server. While its cell is not drawn yet, keys go to a stand-in, the coming cell.
import { byId, isComposing, on, whenDrawn } from "../dom.js";
import { addressOf, cellAt, cellOf, edits, forget, keep, newEdit, placeOf, send, sendStoredEdits } from "./edits.js";
import { holdUpdatesWhile } from "../requests/live.js";
import { getInTurn, whenIdle } from "../requests/queue.js";

const CELL = "#grid input, #coming-cell";
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const coming = byId("coming-cell");
let cursor = null; // [row, column]
let draft = null; // the edit being typed
let isEditing = false; // the caret is inside the text, so left and right move the caret
let tabbedFrom = null; // Enter returns to the column where a run of Tabs began
let caret = null; // the selection in the cursor's field, while the page is being redrawn under it

holdUpdatesWhile(() => draft);

const isOwner = () => Boolean(byId("add-column"));
const lastColumn = () => byId("grid").dataset.columns - 1;

/** The last row that there will be once the unsaved edits are in. */
function lastRow() {
  const { lastRow, spareRows } = byId("grid").dataset;
  return Math.max(lastRow, ...[...edits].map(({ row }) => row + Number(spareRows)));
}

function type(field) {
  draft ??= { ...newEdit(...cursor), appends: field === coming && isEditing };
  draft.text = field.value;
  keep(draft);
}

function forgetRefused(cell) {
  for (const edit of edits) if (edit.isRefused && cellOf(edit) === cell) forget(edit);
}

function commit() {
  if (!draft) return;
  const [edit, cell] = [draft, cellOf(draft)];
  draft = null;
  if (cell) forgetRefused(cell);
  const isOnlyEdit = [...edits].every((other) => other === edit || other.isRefused);
  if (isOnlyEdit && edit.text === cell?.defaultValue) forget(edit);
  else send(edit);
  showEdits();
}

/** Each cell shows its newest unsaved edit, or else what the server holds. */
function showEdits() {
  const newest = new Map([...edits].filter((edit) => !edit.isBlock).map((edit) => [cellOf(edit), edit]));
  for (const cell of document.querySelectorAll("#grid input")) {
    const edit = newest.get(cell);
    cell.toggleAttribute("data-js-refused", Boolean(edit?.isRefused));
    const saved = cell.defaultValue.replace(/[\r\n]/g, "");
    const text = edit ? (edit.appends ? saved : "") + edit.text : saved;
    if (cell.value === text) continue;
    cell.value = text;
    if (cell === document.activeElement && !draft) cell.select();
  }
}

/** Gives the keyboard to the cursor's cell, or to the stand-in, and returns which. */
function focusCursor() {
  const field = (draft ? cellOf(draft) : cellAt(...cursor)) ?? coming;
  if (field === coming) {
    const [row, column] = cursor;
    coming.labels[0].textContent = coming.dataset.label.replace("{row}", row + 1).replace("{column}", column + 1);
    if (coming.value !== (draft?.text ?? "")) coming.value = draft?.text ?? "";
    coming.readOnly = !isOwner();
    coming.parentElement.hidden = false;
  } else cursor = placeOf(field);
  field.focus();
  coming.parentElement.hidden = field !== coming;
  if (field === coming) whenIdle(fetchCursorPage);
  return field;
}

let askedFor = null;
function fetchCursorPage() {
  if (document.activeElement !== coming || cellAt(...cursor)) return;
  // Its page came without it, as an edit that would have made its row was refused.
  if (askedFor === cursor) return !draft && cursor[0] > lastRow() && moveTo(lastRow(), cursor[1]);
  const [row, column] = (askedFor = cursor);
  getInTurn(() => addressOf({ row, column }), { unasked: true });
}

function moveTo(row, column) {
  commit();
  if (row < -1 || row > lastRow() || column < 0 || column > lastColumn()) return false;
  if (row !== cursor[0] || column !== cursor[1]) [cursor, isEditing, tabbedFrom] = [[row, column], false, null];
  focusCursor();
  return true;
}

function moveBy(rows, column) {
  const firstShown = Number(document.querySelector("#grid [data-row]")?.dataset.row ?? 0);
  moveTo(cursor[0] < 0 && rows > 0 ? firstShown : cursor[0] + rows, column);
}

document.addEventListener("htmx:before:swap", () => {
  const field = document.activeElement;
  caret = field.matches(CELL) ? { field, start: field.selectionStart, end: field.selectionEnd } : null;
});

// Moving the text would end a composition, so the stand-in keeps it until that is over.
let isComposingAhead = false;
on("compositionstart", "#coming-cell", () => (isComposingAhead = true));
on("compositionend", "#coming-cell", () => (isComposingAhead = false));

whenDrawn(() => {
  if (byId("grid")) showEdits();
  if (byId("grid") && caret && !isComposingAhead) {
    const field = focusCursor();
    if (field !== caret.field) {
      const kept = draft?.appends && field !== coming ? field.defaultValue.length : 0;
      if (kept) [draft.text, draft.appends] = [field.value, false];
      if (draft) field.setSelectionRange(caret.start + kept, caret.end + kept);
      else if (isEditing) field.setSelectionRange(field.value.length, field.value.length);
      else field.select();
    }
  }
  caret = null;
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => ctx.edit && showEdits());

on("keydown", CELL, (event, field) => {
  if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const [row, column] = cursor;
  const back = event.shiftKey ? -1 : 1;
  const runStart = tabbedFrom;
  if (event.key === "Tab") {
    // Among names that are only being passed through, and past the last cell, Tab leaves as it usually does.
    if (row < 0 && !draft) return;
    const wraps = column + back < 0 || column + back > lastColumn();
    if (!(wraps ? moveTo(row + back, back > 0 ? 0 : lastColumn()) : moveTo(row, column + back))) return;
    tabbedFrom = wraps ? null : (runStart ?? column);
  } else if (event.key === "Enter") moveBy(back, runStart ?? column);
  else if (event.key === "ArrowLeft" && column === 0 && !isEditing) field.closest("tr")?.querySelector("summary")?.focus();
  else if (MOVES[event.key] && !event.shiftKey && !(isEditing && MOVES[event.key][1])) {
    moveBy(MOVES[event.key][0], column + MOVES[event.key][1]);
  } else if (event.key === "F2") {
    isEditing = true;
    field.setSelectionRange(field.value.length, field.value.length);
  } else if (event.key === "Escape") {
    const wasChanged = draft || field.matches("[data-js-refused]");
    if (draft) forget(draft);
    [draft, isEditing, coming.value] = [null, false, ""];
    forgetRefused(field);
    showEdits();
    // A second Escape is the short way out of a long table.
    if (!wasChanged) (byId("add-column") ?? byId("start")).focus();
  } else {
    // The stand-in is empty, so emptying it would otherwise go unnoticed.
    if (field === coming && isOwner() && !isEditing && ["Backspace", "Delete"].includes(event.key)) type(field);
    return;
  }
  event.preventDefault();
});

on("input", CELL, (_, field) => type(field));
on("focusout", CELL, ({ relatedTarget }, field) => {
  if (caret) return;
  commit();
  // Without the check, going to another window would hide it.
  if (field === coming && (relatedTarget || document.hasFocus())) coming.parentElement.hidden = true;
});
on("focusin", "#grid input", (_, cell) => {
  if (caret) return;
  [cursor, isEditing, tabbedFrom] = [placeOf(cell), false, null];
  cell.select();
});

// The first click takes the whole cell; a second puts the caret in it.
on("mousedown", CELL, (event, cell) => {
  if (cell === document.activeElement) isEditing = true;
  else {
    event.preventDefault();
    cell.focus();
  }
});

on("paste", CELL, (event, field) => {
  const text = event.clipboardData.getData("text/plain");
  if (field.readOnly || !/[\t\n\r]/.test(text)) return;
  event.preventDefault();
  if (draft) forget(draft);
  draft = null;
  forgetRefused(field);
  send({ ...newEdit(...(field === coming ? cursor : placeOf(field))), text, isBlock: true });
});

// Any other action comes after the cell that is being typed, even where a click on a button leaves the focus in it.
document.addEventListener("htmx:config:request", ({ target }) => target === document.body || commit(), { capture: true });

document.addEventListener("DOMContentLoaded", () => {
  sendStoredEdits();
  showEdits();
});
