// A request that gets no answer is sent again until it does.
import { byId } from "../dom.js";

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [100, 2000];
// A connection can die without a sign. But a job may be slow, so each wait that runs out doubles the next.
const FIRST_TIMEOUT_MS = 30_000;
const NOTICEABLE_MS = 700;

const broken = new Set();
let notice;

/** Says that the connection is lost for as long as any request or stream is broken. */
export function setBroken(connection, isBroken) {
  broken[isBroken ? "add" : "delete"](connection);
  if (broken.size) notice ??= setTimeout(() => (byId("offline").hidden = false), NOTICEABLE_MS);
  else [notice, byId("offline").hidden] = [clearTimeout(notice), true];
}

/** The server's answer, or null if none came whole. */
async function attempt(address, request, timeout) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  request.signal.addEventListener("abort", abort);
  const timer = setTimeout(abort, timeout);
  try {
    const response = await fetch(address, { ...request, signal: controller.signal });
    clearTimeout(timer);
    if (response.headers.get("Content-Type")?.includes("text/event-stream")) return response;
    const text = await response.clone().text();
    // A proxy's own page, which says that it could not reach the server.
    return [502, 503].includes(response.status) && !text.includes("<hx-partial") ? null : response;
  } catch {
    return null;
  }
}

/** Fetches until the server answers or the request is aborted. */
export async function answerTo(address, request) {
  let timeout = FIRST_TIMEOUT_MS;
  try {
    for (let failures = 0; ; failures++) {
      request.signal.throwIfAborted();
      const start = performance.now();
      const response = await attempt(address, request, timeout);
      if (response) return { response, wasResent: failures > 0 };
      timeout = Math.max(timeout, 2 * (performance.now() - start));
      setBroken(request, true);
      await htmx.timeout(Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS));
    }
  } finally {
    setBroken(request, false);
  }
}
