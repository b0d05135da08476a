// Follows the server's pulse, three numbers that only rise, and redraws when the page has fallen behind it.
import { byId } from "./dom.js";
import { whenIdle } from "./requests.js";

const holds = [];
let latest = null;
let retry;
let offline;

/** While the test is true the user is in the middle of something, and no update interrupts. */
export const holdUpdatesWhile = (test) => holds.push(test);

function isBehind() {
  if (latest === "gone") return true;
  const shown = byId("pulse").dataset.pulse.split(".");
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

export const refresh = () => htmx.ajax("GET", location.pathname + location.search, { unasked: true });

function setOffline(isOffline) {
  if (!isOffline) {
    offline = clearTimeout(offline);
    byId("offline").hidden = true;
  } else offline ??= setTimeout(() => (byId("offline").hidden = false), 700);
}

document.addEventListener("pulse", ({ detail }) => {
  latest = detail.data;
  setOffline(false);
  catchUp();
});

const isRefusal = (status) => status === 403 || status === 404;

// Deleting a tree ends its stream too, and a reload would overtake the way to the next page.
let isLeaving = false;
const showRefusal = () => whenIdle(() => isLeaving || location.reload());

document.addEventListener("htmx:sse:error", ({ target, detail }) => {
  if (target.id !== "live") return;
  if (isRefusal(detail.status)) showRefusal();
  else setOffline(true);
});

// The extension reconnects a stream that broke, but not one that never opened.
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  const status = ctx.response?.status;
  isLeaving ||= Boolean(ctx.hx?.redirect);
  if ((ctx.unasked || ctx.sourceElement.id === "live") && isRefusal(status)) showRefusal();
  else if (ctx.sourceElement.id === "live" && status !== 200) {
    setOffline(true);
    setTimeout(() => htmx.ajax("GET", ctx.request.action, { source: ctx.sourceElement }), 2000);
  } else if (ctx.unasked && status !== 200) retry = setTimeout(catchUp, 2000);
  else if (status === 409) whenIdle(refresh);
});
