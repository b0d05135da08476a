// Follows the server's version, three numbers, and redraws when any of them is ahead of the page's.
import { byId } from "../dom.js";
import { setBroken } from "./network.js";
import { getInTurn, pageAddress, revisionIn, whenIdle } from "./queue.js";

const RECONNECT_MS = 2000;
const holds = [];
let latest = null;
let retry;
let stream;
let reconnection;

/** While the test is true the user is in the middle of something, and no update interrupts. */
export const holdUpdatesWhile = (test) => holds.push(test);

function isBehind() {
  if (latest === "gone") return true;
  const shown = byId("version").dataset.version.split(".");
  return latest.split(".").some((part, index) => Number(part) > Number(shown[index]));
}

function catchUp() {
  clearTimeout(retry);
  whenIdle(() => {
    if (!isBehind()) return;
    if (holds.some((test) => test())) retry = setTimeout(catchUp, 300);
    else refresh();
  });
}

const refresh = () => getInTurn(pageAddress, { unasked: true });

/** A browser has only six connections to a server, so a hidden tab holds none. A new stream starts with the version. */
function listenIfVisible() {
  stream?.close();
  clearTimeout(reconnection);
  if (document.hidden) return;
  stream = new EventSource(byId("live").dataset.address);
  stream.addEventListener("version", ({ data }) => {
    latest = data;
    setBroken("live", false);
    catchUp();
  });
  stream.addEventListener("error", () => {
    // The stream was refused, and does not say why. The page's own address will.
    if (stream.readyState === EventSource.CLOSED) whenIdle(refresh);
    stream.close();
    // The server ends a stream whenever rights may have changed, so the first try comes soon.
    reconnection = setTimeout(listenIfVisible, byId("offline").hidden ? RECONNECT_MS / 5 : RECONNECT_MS);
    setBroken("live", true);
  });
}

if (byId("live")) {
  listenIfVisible();
  document.addEventListener("visibilitychange", listenIfVisible);
}

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (stream?.readyState === EventSource.OPEN) ctx.wasCurrent = revisionIn(latest) <= revisionIn(byId("version").dataset.version);
});

// Deleting a tree ends its stream too, and a reload would overtake the way to the next page.
let isLeaving = false;

document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const status = ctx.response?.status;
  isLeaving ||= Boolean(ctx.hx?.redirect);
  if (ctx.unasked && (status === 403 || status === 404)) whenIdle(() => isLeaving || location.reload());
  else if (ctx.unasked && status >= 400 && latest) retry = setTimeout(catchUp, RECONNECT_MS);
  else if (status === 409) whenIdle(refresh);
});
