// Presenting. The tree has a screen of its own; a chart of Evaluate or Forest is enlarged where it stands.
import { byId, on, whenDrawn } from "./dom.js";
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

const isPresenting = () => byId("present") || shown !== null;

// Captured, so as to see an open menu before Escape closes it.
document.addEventListener(
  "keydown",
  ({ key, isComposing }) => {
    if (key !== "Escape" || isComposing || !isPresenting() || document.querySelector(".menu[open], dialog[open]")) return;
    byId("present-close").click();
  },
  { capture: true },
);

// A cut, a node or a field that has the focus keeps the keys that it uses.
document.addEventListener("keydown", (event) => {
  const step = STEPS[event.key];
  if (!step || !isPresenting() || event.defaultPrevented || event.altKey || event.metaKey) return;
  if (event.key.startsWith("Arrow") && event.target.closest("input, select, .menu[open], .worked, .scroll")) return;
  event.preventDefault();
  byId(step > 0 ? "present-next" : "present-previous").click();
});
