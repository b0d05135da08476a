// Score. The threshold is only tried while its slider moves, and stored when it is let go: one undo takes back a whole drag.
import { byId, on, whenDrawn } from "./dom.js";
import "./study.js";

let isKeyDown = false;
let hasMoved = false;

function store() {
  if (!hasMoved || isKeyDown) return;
  hasMoved = false;
  // The button holds the costs of the position that is drawn when this request's turn comes.
  if (byId("keep-threshold")) htmx.ajax("POST", byId("act").getAttribute("hx-post"), { source: byId("act"), buttonId: "keep-threshold" });
}

on("input", "#bolder", () => (hasMoved = true));
on("keydown", "#bolder", () => (isKeyDown = true));
// A drag that ends where it began is no change to the browser, but its trial must still end.
for (const type of ["change", "pointerup"]) on(type, "#bolder", store);
for (const type of ["keyup", "focusout"]) {
  on(type, "#bolder", () => {
    isKeyDown = false;
    store();
  });
}

// A cell's rows are listed under the panels, which may be off the screen.
whenDrawn((ctx) => ctx?.sourceElement.matches(".matrix a") && byId("listed")?.scrollIntoView({ block: "nearest" }));
