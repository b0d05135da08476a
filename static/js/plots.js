// A plot shrinks to fit its box. Its labels must not, so the style sheet is told the scale of each.
import { whenDrawn } from "./dom.js";

function tellScale(plot) {
  const { width, height } = plot.viewBox.baseVal;
  const scale = Math.min(plot.clientWidth / width, plot.clientHeight / height);
  if (scale) plot.style.setProperty("--scale", scale);
}

const watcher = new ResizeObserver((entries) => entries.forEach(({ target }) => tellScale(target)));

// Watching afresh reports every plot again, before the page is painted.
whenDrawn(() => {
  watcher.disconnect();
  for (const plot of document.querySelectorAll(".plot")) watcher.observe(plot);
});
