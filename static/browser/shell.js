// The page that visitors open. It starts Python in a worker, shows the application in a frame, and joins the two.
// showNotice and shellLanguage come from check.js.
import { APP, FOLDER, followAddress, frame, isAtHome } from "./frame.js";

const manifest = JSON.parse(document.body.dataset.manifest);
// Firefox stops a service worker that hears nothing for 30 s, even while a reply is on its way.
const AWAKE_MS = 10_000;
let isReady = false;
let hasFailed = false;
let isWaiting = false;

function fail(notice) {
  hasFailed = true;
  showNotice(notice);
}

/** Gives a service worker one of its ORDERS, and waits for the outcome. */
function order(serviceWorker, name) {
  const { port1, port2 } = new MessageChannel();
  serviceWorker.postMessage(name, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

async function startServiceWorker() {
  const { serviceWorker } = navigator;
  const registration = (serviceWorker.controller && (await serviceWorker.getRegistration(FOLDER))) || null;
  if (registration?.scope === FOLDER) {
    const { waiting } = registration;
    if (waiting && (await order(waiting, "take over"))) return new Promise(() => location.reload());
    registration.update().catch(() => {});
    return registration;
  }
  const made = await serviceWorker.register("service-worker.js");
  const worker = made.active ?? made.waiting ?? made.installing;
  while (worker.state !== "activated") await new Promise((resolve) => (worker.onstatechange = resolve));
  await order(worker, "claim");
  return made;
}

/** Until Python has started, the home page is one that the build drew. */
async function sendDrawnHome(port) {
  const page = await (await fetch(`home-${shellLanguage()}.html`)).text();
  port.postMessage({ status: 200, headers: [["content-type", "text/html; charset=utf-8"]] });
  port.postMessage(new TextEncoder().encode(page.replaceAll(manifest.folder, new URL(FOLDER).pathname)));
  port.postMessage(null);
}

function pass(python, { data: request, ports: [port] }) {
  if (!isReady && request.isNavigation && request.url === APP) return sendDrawnHome(port).catch(() => fail("unreachable"));
  if (!isReady && !hasFailed) {
    isWaiting = true;
    showNotice("waiting");
  }
  const others = request.headers.filter(([name]) => name !== "accept-language");
  python().postMessage({ ...request, headers: [...others, ["accept-language", navigator.languages.join()]] }, [port, request.body]);
}

const isTypedIn = () => [...frame.contentDocument.querySelectorAll("textarea, input")].some((field) => field.value !== field.defaultValue);

function startPython(registration) {
  const python = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const handlers = {
    downloaded(bytes) {
      for (const bar of document.querySelectorAll("progress")) {
        if (bytes < manifest.bytes) bar.value = bytes / manifest.bytes;
        else bar.removeAttribute("value");
      }
    },
    async ready(hasWork) {
      isReady = true;
      showNotice(null);
      // The drawn home page does not list the visitor's own work.
      if (hasWork && !isWaiting && isAtHome() && !isTypedIn()) frame.contentWindow.location.reload();
      // While a newcomer reads the home page, Python loads their language and what a first tree needs.
      else if (!isWaiting) fetch(`${APP}story`).catch(() => {});
      if (await order(registration.active, "keep")) document.body.dataset.kept = "";
    },
    saved: (isSaved) => showNotice(isSaved ? null : "full"),
    failed: fail,
    download({ name, file }) {
      Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
    },
  };
  python.onmessage = ({ data: [name, value] }) => handlers[name](value);
  python.onerror = () => fail("failed");
  python.postMessage({ folder: FOLDER, files: manifest.python });
  return python;
}

async function start() {
  const registration = await startServiceWorker();
  let worker;
  const python = () => (worker ??= startPython(registration));
  // On a slow network, Python's files would hold up the home page.
  frame.addEventListener("load", () => isAtHome() && python());
  navigator.serviceWorker.onmessage = (event) => pass(python, event);
  setInterval(() => order(registration.active, "stay awake"), AWAKE_MS);
  followAddress();
}

showNotice("loading");
// A browser that forbids storage forbids service workers too, or hides them.
start().catch((error) => fail(error.name === "TypeError" && navigator.serviceWorker ? "unreachable" : "forbidden"));
