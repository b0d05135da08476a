// A click on the Grow screen. Its reply is an ordinary one for htmx, but patching it in is faster than its morph.
import { byId } from "./dom.js";
import { patch } from "./patch.js";

// Users' text cannot imitate these marks, as its angle brackets are escaped.
const PARTIAL = /<hx-partial hx-target="#(stage|bar|news)"[^>]*>(.*?)<\/hx-partial>/gs;
// The tree and the inspector are painted first. These parts, the news and the address follow a frame later.
const LATER = /<!--later ([\w-]+)-->.*?<!--end-->/gs;
const LONGEST_FRAME_MS = 250;

const due = new Map(); // the newest markup of each later part that is still to be drawn
let frame = null; // the one being waited for

function draw(element, markup) {
  const focused = document.activeElement;
  due.delete(element);
  patch(element, markup);
  // A category that changes sides is made anew there.
  if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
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
      if (byId(id).contains(document.activeElement)) draw(byId(id), part);
      else due.set(byId(id), part);
      return "<!--kept-->";
    });
    draw(byId(id), now);
  }
  // Quick replies share a frame, so that their addresses keep their order.
  frame ??= painted().then(() => {
    frame = null;
    for (const part of due) draw(...part);
  });
  ctx.drawn = frame.then(() => ctx.news && (byId("news").innerHTML = ctx.news));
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

// A new address wakes the browser's other processes. Its state is the one that htmx gives, and looks for on Back.
document.addEventListener("htmx:before:history:update", (event) => {
  if (!frame) return;
  const { type, path } = event.detail.history;
  event.preventDefault();
  frame.then(() => history[`${type}State`]({ htmx: true }, "", path));
});
