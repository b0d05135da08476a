// A column's dialog: moving its levels, and sending only what was changed as one command.
import { byId, on } from "../dom.js";

const isChanged = (field) => (field.options ? !field.selectedOptions[0].defaultSelected : field.value !== field.defaultValue);

function writeCommand(form) {
  const command = { type: "set_column", column: form.dataset.column };
  for (const name of ["name", "role", "kind"]) {
    if (isChanged(byId(`column-${name}`))) command[name] = byId(`column-${name}`).value;
  }
  if (isChanged(byId("column-blanks"))) command.blank_values = byId("column-blanks").value.split("\n");
  const levels = byId("column-levels");
  if (levels) levels.hidden = byId("column-kind").value !== "ordered";
  if (levels && !levels.hidden && (command.kind || "jsMoved" in levels.dataset)) {
    command.levels = [...levels.querySelectorAll("li")].map((item) => item.dataset.level);
  }
  form.elements.command.value = JSON.stringify(command);
}

on("input", "#column-form", (_, form) => writeCommand(form));

on("click", "#column-levels [data-move]", (_, button) => {
  const item = button.closest("li");
  const { previousElementSibling: above, nextElementSibling: below, parentElement: list } = item;
  // The neighbour is what moves, so that the pressed button keeps the focus.
  if (button.dataset.move === "up" && above) item.after(above);
  if (button.dataset.move === "down" && below) item.before(below);
  if (button.dataset.move === "out") {
    item.remove();
    ((below ?? above)?.querySelector("button") ?? byId("column-kind")).focus();
  } else {
    const said = byId("column-moved");
    const place = [...list.children].indexOf(item) + 1;
    said.textContent = said.dataset.text.replace("{place}", place).replace("{name}", () => item.firstChild.textContent);
    button.scrollIntoView({ block: "nearest" });
  }
  byId("column-levels").dataset.jsMoved = "";
  writeCommand(byId("column-form"));
});

// A refusal leaves the dialog open, with what was typed.
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.id === "column-form" && ctx.response?.status === 200) byId("dialog").close();
});
