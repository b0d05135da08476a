// Presenting. The tree has a screen of its own; a chart of Evaluate or Forest is enlarged where it stands.
import { byId, isComposing, on, whenDrawn } from "./dom.js";
import { CHARTS } from "./pictures.js";

// A clicker sends the page keys.
const STEPS = { ArrowLeft: -1, ArrowUp: -1, PageUp: -1, ArrowRight: 1, ArrowDown: 1, PageDown: 1 };
let shown = null; // the index of the enlarged chart

const charts = () => (byId("chart-controls") ? [...document.querySelectorAll(CHARTS)].filter((chart) => !chart.matches(".tree")) : []);

function enlarge(index) {
  const all = charts();
  shown = index === null || !all.length ? null : Math.max(0, Math.min(index, all.length - 1));
  document.querySelector("[data-js-presented]")?.removeAttribute("data-js-presented");
  if (shown !== null) {
    all[shown].toggleAttribute("data-js-presented", true);
    byId("present-place").textContent = byId("chart-controls").dataset.place.replace("{count}", shown + 1).replace("{total}", all.length);
    byId("present-previous").disabled = shown === 0;
    byId("present-next").disabled = shown === all.length - 1;
  }
  document.documentElement.toggleAttribute("data-js-presenting", shown !== null);
}

function instead(selector, applies, action) {
  const handle = (event, control) => {
    if (!applies()) return;
    event.preventDefault();
    event.stopPropagation();
    action(control);
  };
  on("click", selector, handle, { capture: true });
}

instead("#present-link", () => charts().length, () => {
  enlarge(0);
  byId("stage").focus({ preventScroll: true });
});
instead("#present-close", () => shown !== null, () => {
  enlarge(null);
  byId("present-link").focus();
});
instead("#chart-controls .step", () => shown !== null, (button) => enlarge(shown + (button.matches(".next") ? 1 : -1)));
whenDrawn(() => shown === null || enlarge(shown));

function controlFor({ key, target }) {
  if (key === "Escape") return byId("present-close");
  // A cut, a node or a field that has the focus keeps the arrows, but a clicker always works.
  if (key.startsWith("Arrow") && target.closest("input, select, [role=slider], .tree a, .worked, .scroll")) return null;
  return STEPS[key] && byId(STEPS[key] > 0 ? "present-next" : "present-previous");
}

// Captured, so as to see an open menu before Escape closes it.
document.addEventListener(
  "keydown",
  (event) => {
    if (!byId("present") && shown === null) return;
    if (isComposing(event) || event.altKey || event.metaKey || document.querySelector(".menu[open], dialog[open]")) return;
    const control = controlFor(event);
    if (!control) return;
    event.preventDefault();
    event.stopPropagation();
    control.click();
  },
  { capture: true },
);
