// A click on the Grow screen. Its reply is an ordinary one for htmx, but patching it in takes half the time.
import { byId } from "./dom.js";
import { patchChildren } from "./patch.js";

// Users' text cannot imitate these marks, as its angle brackets are escaped.
const PARTIAL = /<hx-partial hx-target="#(stage|bar|news)"[^>]*>(.*?)<\/hx-partial>/gs;
// The tree and the inspector are painted first, and these parts in the next frame.
const LATER = /<!--later ([\w-]+)-->.*?<!--end-->/gs;
const LONGEST_FRAME_MS = 250;

const shown = new WeakMap(); // each later part's markup, as it was last drawn
const due = new Map(); // the newest markup of each that is still to be drawn
const parser = document.createElement("template");

function draw(element, markup) {
  const focused = document.activeElement;
  parser.innerHTML = markup;
  patchChildren(element, parser.content);
  // A category that changes sides is made anew there.
  if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
}

function drawPart(element, markup) {
  due.delete(element);
  if (shown.get(element) !== markup) draw(element, markup);
  shown.set(element, markup);
}

/** A hidden tab paints no frames, and must not wait for one. */
function painted() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve, 1));
    setTimeout(resolve, document.hidden ? 0 : LONGEST_FRAME_MS);
  });
}

function redraw(ctx) {
  for (const [id, markup] of ctx.partials) {
    const now = markup.replace(LATER, (part, id) => {
      if (!byId(id)) return part;
      // What the user is working in does not wait.
      if (byId(id).contains(document.activeElement)) drawPart(byId(id), part);
      else due.set(byId(id), part);
      return "<!--kept-->";
    });
    draw(byId(id), now);
  }
  ctx.drawn = painted().then(() => {
    for (const part of due) drawPart(...part);
    if (ctx.news) byId("news").innerHTML = ctx.news;
  });
}

addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (!byId("grow") || !ctx.text.includes('<div id="grow"')) return;
  ctx.partials = [];
  ctx.text = ctx.text.replace(PARTIAL, (_, id, markup) => {
    if (id === "news") ctx.news = markup;
    else ctx.partials.push([id, markup]);
    return "";
  });
});
// On the window, so as to come after the listeners that note what was there before.
addEventListener("htmx:before:swap", ({ detail: { ctx } }) => ctx.partials && redraw(ctx));
