// Cell edits that the server has not saved yet. Each is kept in the browser's storage until it has.
//
// An edit is { row, column, text }, with the row's id and the column's name once they are known, so that it stays
// with its cell when others move. A row past the table's end has no id; `rows` is then the table's length.
import { byId } from "../dom.js";
import { drawWithin, pageAddress } from "../requests/queue.js";
import { tell } from "../requests/requests.js";

const PREFIX = "unsaved:";
const TREE = location.pathname.match(/^.*\/s\/[^/]+/)?.[0];
let serial = 0;

/** Oldest first. */
export const edits = new Set();

export const cellAt = (row, column) => byId(`cell-${row}-${column}`);
export const placeOf = (cell) => cell.id.match(/^cell-(-?\d+)-(\d+)$/).slice(1).map(Number);
const rowCount = () => Number(byId("grid").dataset.rows);
const columnsShown = () => [...document.querySelectorAll("#grid [data-name]")];

/** The address of the page that holds a cell. The names are on every page of rows. */
export function addressOf({ row, column, rowId, name }) {
  const query = new URLSearchParams(location.search);
  if (row >= 0) query.set("row", row + 1);
  query.set("column", column + 1);
  if (rowId !== undefined) query.set("row_id", rowId);
  if (name !== undefined) query.set("name", name);
  return `${TREE}/table?${query}`;
}

/** The edit's cell, if it is on this page. */
export function cellOf({ row, column, rowId, name }) {
  if (rowId !== undefined) row = document.querySelector(`#grid [data-row-id="${rowId}"]`)?.dataset.row;
  if (name !== undefined) column = columnsShown().find((heading) => heading.dataset.name === name)?.dataset.column;
  return cellAt(row, column);
}

/** Storage may be full or switched off, and then the edit lives only as long as the page. */
function inStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}

const storedKeys = (prefix) => inStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(prefix)).sort()) ?? [];

export function newEdit(row, column) {
  const key = `${PREFIX}${TREE}:${Date.now()}:${String(serial++).padStart(6, "0")}`;
  const [rowId, name] = [byId(`line-${row}`)?.dataset.rowId, byId(`column-${column}`)?.dataset.name];
  return { key, row, column, rowId, name, rows: row >= rowCount() ? rowCount() : undefined };
}

export function keep(edit) {
  edits.add(edit);
  inStorage((storage) => storage.setItem(edit.key, JSON.stringify(edit)));
}

const unstore = (key) => inStorage((storage) => storage.removeItem(key));

export function forget(edit) {
  edits.delete(edit);
  unstore(edit.key);
}

export function forgetAllEdits() {
  edits.clear();
  storedKeys(PREFIX).forEach(unstore);
}

function commandOf({ row, name: column, text, isBlock }) {
  if (isBlock) return { type: "set_cells", row, column, text };
  if (row < 0) return { type: "set_column", column, name: text };
  if (row < rowCount()) return { type: "set_cell", row, column, value: text };
  return { type: "set_cells", row, column, text: `"${text.replaceAll('"', '""')}"` };
}

/** Finds the edit's cell, turning the page if need be, and writes the command. */
async function prepare(ctx) {
  const { edit } = ctx;
  if (!edits.has(edit)) return false;
  const { rows, isSent, isBlock } = edit;
  const find = async () => cellOf(edit) ?? ((await drawWithin(ctx, addressOf(edit))) && cellOf(edit));
  let cell = await find();
  // The answer was lost, but the edit is there.
  const shown = (edit.row < 0 ? cellAt(-1, edit.column) : cell)?.defaultValue;
  if (isSent && shown?.trim() === edit.text.trim() && !edit.appends) return saved(edit), false;
  // Rows that came or went for another reason move the table's end, and this edit with it.
  if (byId("grid") && rows !== undefined && rows !== rowCount() && !(isSent && isBlock)) {
    [edit.row, edit.rows] = [edit.row + rowCount() - rows, rowCount()];
    cell = await find();
  }
  if (!cell) {
    // Without a grid the room is paused, and the edit waits for the next visit.
    if (!byId("grid")) return edits.delete(edit), false;
    tell(byId("grid").dataset.gone.replace("{text}", () => edit.text.slice(0, 80)));
    return forget(edit), false;
  }
  [edit.row, edit.column] = placeOf(cell);
  edit.name = byId(`column-${edit.column}`).dataset.name;
  if (edit.appends) [edit.text, edit.appends] = [cell.defaultValue + edit.text, false];
  if (isBlock) edit.rows ??= rowCount();
  edit.isSent = true;
  keep(edit);
  ctx.request.action = pageAddress();
  ctx.request.body.set("command", JSON.stringify(commandOf(edit)));
}

/** Forgets the edit, and tells later ones of the rows or the name that it made. */
function saved(edit) {
  forget(edit);
  for (const later of edits) {
    if (later.isRefused) continue;
    if (edit.rows !== undefined && later.rows !== undefined) later.rows += rowCount() - edit.rows;
    if (edit.row < 0 && later.name === edit.name) later.name = byId(`column-${edit.column}`)?.dataset.name;
    keep(later);
  }
}

export function send(edit) {
  keep(edit);
  // An edit names its own cell, so it means the same after another tab's change.
  htmx.ajax("POST", pageAddress(), { edit, prepare, survivesConflict: true });
}

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const { edit, response } = ctx;
  if (!edit || !response || !edits.has(edit)) return;
  if (response.status === 200) return saved(edit);
  // What was refused stays in its cell, marked, to be corrected. If the server was only busy, a reload tries again.
  edit.isRefused = true;
  if (edit.isBlock) edits.delete(edit);
  if (![429, 503].includes(response.status)) unstore(edit.key);
});

/** Sends what an earlier page of this tree left unsaved, on the Table screen so that the user sees it done. */
export function sendStoredEdits() {
  const keys = TREE ? storedKeys(`${PREFIX}${TREE}:`) : [];
  // Only an owner has Undo.
  if (!byId("undo")) return keys.forEach(unstore);
  if (keys.length && !location.pathname.endsWith("/table")) return location.replace(`${TREE}/table`);
  // Another tab may be sending them too.
  for (const key of keys) send({ ...JSON.parse(localStorage.getItem(key)), isSent: true });
}

addEventListener("beforeunload", (event) => [...edits].some((edit) => !edit.isRefused) && event.preventDefault());
