// The page's requests wait in one htmx queue, and each builds on the one before: it takes its address and its
// revision from the page as it is when its turn comes.
//
// A script may give a request `ctx.prepare(ctx)`, which runs at that moment and returns false to drop it.
import { byId } from "../dom.js";
import { answerTo } from "./network.js";

const waiting = []; // in the queue
const running = new Set(); // under way, in the queue or beside it
const idleActions = [];
// Showing a shorter wait would only lengthen it.
const NOTICEABLE_MS = 100;
let slowness;

export const isIdle = () => !running.size && !waiting.length;
export const lastWaiting = () => waiting.at(-1);
export const pageAddress = () => location.pathname + location.search;

/** Runs once no request is under way or queued. */
export function whenIdle(action) {
  if (isIdle()) action();
  else idleActions.push(action);
}

/** Queues a GET of whatever address the function gives when its turn comes, if any. */
export function getInTurn(address, options) {
  htmx.ajax("GET", pageAddress(), { ...options, prepare: (ctx) => Boolean((ctx.request.action = address())) });
}

/** Draws a screen in the middle of a request's turn. */
export async function drawWithin(ctx, address) {
  const response = await screenAt(address, ctx);
  if (!response.ok) return false;
  const replace = response.headers.get("HX-Replace-Url");
  await htmx.swap({ text: await response.text(), sourceElement: document.body, target: ctx.target, swap: "none", replace });
  return true;
}

const screenAt = async (address, { request }) => (await answerTo(address, { ...request, method: "GET", body: null })).response;
export const revisionIn = (version) => Number(version?.split(".")[1]);

/** Takes the address and the command from the controls as they are drawn now. False if they have gone. */
function followControls({ request, controlId, buttonId, fields = [] }) {
  const address = byId(controlId)?.getAttribute(`hx-${request.method.toLowerCase()}`);
  if (address) {
    const url = new URL(address, location.href);
    for (const [name, value] of fields) url.searchParams.set(name, value);
    request.action = url.pathname + url.search;
  } else if (controlId && request.method === "GET") return false;
  if (!buttonId) return true;
  if (!byId(buttonId)?.matches(":enabled")) return false;
  request.body.set("command", byId(buttonId).value);
  return true;
}

/**
 * A write names the revision that it builds on, so a second copy of it is refused. That is no conflict.
 * Gives the screen that the first copy made, or null if more has changed than one command would change.
 */
async function screenAfterOwnWrite(ctx) {
  const address = new URL(ctx.request.action, location.href);
  const response = await screenAt(address.pathname === location.pathname ? address : pageAddress(), ctx);
  const version = (await response.clone().text()).match(/<h1 [^>]*data-version="([\d.]+)"/)?.[1];
  const isCommand = ctx.request.body?.has("command");
  return !isCommand || revisionIn(version) === ctx.request.headers["Wakagi-Revision"] + 1 ? response : null;
}

async function send(ctx) {
  if (!followControls(ctx) || (await ctx.prepare?.(ctx)) === false) throw new DOMException("Dropped", "AbortError");
  if (byId("version")) ctx.request.headers["Wakagi-Revision"] = revisionIn(byId("version").dataset.version);
  const { response, wasResent } = await answerTo(ctx.request.action, ctx.request);
  if (response.status !== 409) return response;
  if (ctx.survivesConflict) return (await drawWithin(ctx, pageAddress())) ? send(ctx) : response;
  // A browser may resend without telling us. So where the live stream can say whether the page was behind, it decides.
  const mayBeOwn = ctx.wasCurrent ?? wasResent;
  return (mayBeOwn && (await screenAfterOwnWrite(ctx))) || response;
}

document.addEventListener("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  const { sourceElement: source, request } = ctx;
  if (source.matches("[data-push]")) request.headers["Wakagi-Push"] = "true";
  // An upload may be slow, and may fail for good, as when its file has gone.
  if (source.matches("[hx-encoding]")) return;
  request.timeout = 0;
  ctx.fetch = () => send(ctx);
  if (source.matches("[hx-sync]")) return;
  // Pressing a slow button again does not mean its next step, which nobody has seen yet.
  const previous = lastWaiting() ?? [...running].find((other) => other.status === "issuing");
  if (previous?.sourceElement === source && (request.submitter ?? source).matches("[data-once]")) {
    if (previous.request.submitter === request.submitter) return event.preventDefault();
  }
  ctx.controlId = source.matches("[data-here]") ? "act" : source.id;
  ctx.fields = request.method === "GET" ? [...request.body] : [];
  if (source.id === "act") ctx.buttonId ??= request.submitter?.id;
  waiting.push(ctx);
});

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (waiting[0] === ctx) waiting.shift();
  running.add(ctx);
  document.body.dataset.jsWaiting = "";
  slowness ??= setTimeout(() => (document.body.dataset.jsSlow = ""), NOTICEABLE_MS);
});

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  // A request whose question was answered with Cancel never ran.
  if (waiting[0] === ctx) waiting.shift();
  // htmx finds the queue through the request's element, and would leave the rest waiting if that had gone.
  for (const next of waiting) if (!next.sourceElement.isConnected) next.sourceElement = document.body;
  // A moment later, the next request in the queue has started.
  setTimeout(() => {
    running.delete(ctx);
    while (isIdle() && idleActions.length) idleActions.shift()();
    if (!isIdle()) return;
    slowness = clearTimeout(slowness);
    delete document.body.dataset.jsWaiting;
    delete document.body.dataset.jsSlow;
  });
});
