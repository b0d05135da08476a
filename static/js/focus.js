// Where the keyboard is: a tree is one tab stop, and the focus never falls off the page.
import { byId, on, whenDrawn } from "./dom.js";

const linksOf = (tree) => [...tree.querySelectorAll("a")];
const pathOf = (link) => new URLSearchParams(link.getAttribute("href")).get("node").split("-");
const firstOf = (...selectors) => selectors.map((selector) => document.querySelector(selector)).find(Boolean);

function leaveOneStop(tree) {
  const links = linksOf(tree);
  const stop = links.find((link) => link === document.activeElement) ?? tree.querySelector("a[aria-current]") ?? links[0];
  for (const link of links) link.setAttribute("tabindex", link === stop ? 0 : -1);
}

/** The nodes at one depth, from left to right. */
function level(tree, depth) {
  const left = (link) => link.getBoundingClientRect().left;
  return linksOf(tree).filter((link) => pathOf(link).length === depth).sort((a, b) => left(a) - left(b));
}

function neighbour(link, key) {
  const [tree, path] = [link.closest(".tree"), pathOf(link)];
  const isBelow = (lower, upper) => pathOf(lower).slice(0, -1).join() === pathOf(upper).join();
  if (key === "ArrowUp") return level(tree, path.length - 1).find((other) => isBelow(link, other));
  if (key === "ArrowDown") return level(tree, path.length + 1).find((other) => isBelow(other, link));
  const row = level(tree, path.length);
  return row[row.indexOf(link) + (key === "ArrowLeft" ? -1 : 1)];
}

let entered = null;
on("keydown", ".tree a", (event, link) => {
  if (event.key === "Enter") entered = link;
  if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
  event.preventDefault();
  neighbour(link, event.key)?.focus();
  leaveOneStop(link.closest(".tree"));
});

whenDrawn((ctx) => {
  if (entered && ctx?.sourceElement === entered) {
    entered = null;
    firstOf(".chosen [role=slider]", ".chosen .card-head", ".card-head", ".leaf-facts")?.focus();
  }
  document.querySelectorAll(".tree").forEach(leaveOneStop);
});

// When the focused control has gone or is disabled, the keyboard carries on from the nearest useful place.
let focused = null;
document.addEventListener("htmx:before:swap", () => {
  focused = document.activeElement.matches(":is(#bar, #stage) :focus-visible") ? document.activeElement : null;
});
whenDrawn(() => {
  if (!focused || !document.activeElement.matches("body, :disabled")) return;
  const beside = focused.matches("#stage :disabled") && focused.parentElement.querySelector("button:enabled");
  // A control that a morph has moved, such as a category that changes sides, loses the focus in older browsers.
  const moved = focused.isConnected && !focused.disabled && focused;
  (moved || beside || firstOf("#alpha", "[data-node][aria-current]", "#stage")).focus({ preventScroll: true });
});

// Each tab is a page of its own, which would otherwise start the keyboard at the top of the bar again.
if (document.querySelector(".tabs") && document.activeElement === document.body) byId("stage").focus({ preventScroll: true });
