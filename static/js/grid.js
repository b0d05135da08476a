// The table's cells behave as in a spreadsheet. Row -1 holds the columns' names.
import { byId, isComposing, on, whenDrawn } from "./dom.js";
import { holdUpdatesWhile } from "./live.js";
import { whenIdle } from "./requests.js";

const CELL = "#grid input";
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const unsaved = new Map(); // cell id → text sent and not yet answered
let isTyping = false;
let isEditing = false; // the caret is inside the text, so left and right move the caret
let tabbedFrom = null; // Enter returns to the column where a run of Tabs began

holdUpdatesWhile(() => isTyping);

const placeOf = (cell) => cell.id.match(/^cell-(-?\d+)-(\d+)$/).slice(1).map(Number);
const cellAt = (row, column) => byId(`cell-${row}-${column}`);

function send(cell, command) {
  const { id, value } = cell;
  const column = placeOf(cell)[1];
  unsaved.set(id, value);
  cell.removeAttribute("data-js-refused");
  // The name is looked up when the request leaves the queue: a rename may be ahead of it.
  const prepare = (ctx) => {
    const name = byId(`column-${column}`)?.dataset.name;
    ctx.request.body.set("command", JSON.stringify({ ...command(), column: name }));
  };
  htmx.ajax("POST", byId("act").getAttribute("hx-post"), { cell: { id, value, prepare } });
}

function commit(cell) {
  if (!isTyping) return;
  isTyping = false;
  const [row] = placeOf(cell);
  const text = cell.value;
  if (text === cell.defaultValue && !unsaved.has(cell.id)) return cell.removeAttribute("data-js-refused");
  send(cell, () => {
    if (row < 0) return { type: "set_column", name: text };
    if (row < Number(byId("grid").dataset.rows)) return { type: "set_cell", row, value: text };
    return { type: "set_cells", row, text: `"${text.replaceAll('"', '""')}"` };
  });
}

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => ctx.cell?.prepare(ctx));

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!ctx.cell) return;
  const { id, value } = ctx.cell;
  if (unsaved.get(id) === value) unsaved.delete(id);
  // What was refused stays in its cell, marked, to be corrected.
  if (ctx.response?.status !== 200) byId(id)?.toggleAttribute("data-js-refused", true);
  showSaved();
});

function showSaved() {
  for (const cell of document.querySelectorAll(CELL)) {
    const isFocused = cell === document.activeElement;
    if ((isFocused && isTyping) || cell.hasAttribute("data-js-refused")) continue;
    const text = unsaved.get(cell.id) ?? cell.defaultValue.replace(/[\r\n]/g, "");
    if (cell.value === text) continue;
    cell.value = text;
    if (isFocused) cell.select();
  }
}

whenDrawn(showSaved);

function move(cell, row, column) {
  commit(cell);
  const [fromRow] = placeOf(cell);
  const first = placeOf(document.querySelector("#grid tbody input") ?? cell)[0];
  if (fromRow < 0 && row >= 0) row = first;
  if (cellAt(row, column)) return cellAt(row, column).focus();
  // Off this page: turn it, unless the reply to an edit brings the cell.
  whenIdle(() => {
    const sideways = row === fromRow;
    const [name, onward] = sideways ? ["columns", column > placeOf(cell)[1]] : ["lines", row > fromRow];
    const turn = byId(`${name}-${onward ? "next" : "previous"}`);
    if (!cellAt(row, column) && turn && !turn.disabled) turn.click();
    whenIdle(() => cellAt(row, column)?.focus());
  });
}

on("keydown", CELL, (event, cell) => {
  if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const [row, column] = placeOf(cell);
  const back = event.shiftKey ? -1 : 1;
  const columns = [...cell.closest("tr").querySelectorAll("input")].map((input) => placeOf(input)[1]);
  const runStart = tabbedFrom;
  if (event.key === "Tab") {
    const wraps = !columns.includes(column + back);
    const next = wraps ? cellAt(row + back, back > 0 ? columns[0] : columns.at(-1)) : cellAt(row, column + back);
    // Past the last cell, and among names that are only being passed through, Tab leaves as it usually does.
    if (!next || (row < 0 && !isTyping)) return;
    commit(cell);
    next.focus();
    tabbedFrom = wraps ? null : (runStart ?? column);
  } else if (event.key === "Enter") move(cell, row + back, runStart ?? column);
  else if (event.key === "ArrowLeft" && column === 0 && !isEditing) cell.closest("tr").querySelector("summary")?.focus();
  else if (MOVES[event.key] && !event.shiftKey && !(isEditing && MOVES[event.key][1])) {
    move(cell, row + MOVES[event.key][0], column + MOVES[event.key][1]);
  } else if (event.key === "F2") {
    isEditing = true;
    cell.setSelectionRange(cell.value.length, cell.value.length);
  } else if (event.key === "Escape") {
    const wasChanged = cell.value !== cell.defaultValue;
    isTyping = isEditing = false;
    cell.removeAttribute("data-js-refused");
    showSaved();
    // A second Escape is the short way out of a long table.
    if (!wasChanged) (byId("add-column") ?? byId("start")).focus();
  } else return;
  event.preventDefault();
});

on("input", CELL, () => (isTyping = true));
on("focusout", CELL, (_, cell) => commit(cell));
on("focusin", CELL, (_, cell) => {
  [isEditing, tabbedFrom] = [false, null];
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

on("paste", CELL, (event, cell) => {
  const text = event.clipboardData.getData("text/plain");
  if (cell.readOnly || !/[\t\n\r]/.test(text)) return;
  event.preventDefault();
  isTyping = false;
  send(cell, () => ({ type: "set_cells", row: placeOf(cell)[0], text }));
});

addEventListener("beforeunload", (event) => (isTyping || unsaved.size) && event.preventDefault());
