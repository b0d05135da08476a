// Keeps the site's files for use without a network, and hands each of the frame's requests to a shell.
// The build puts BUILD, an id and a list of files, in front of this script.
const FOLDER = self.registration.scope;
const APP = `${FOLDER}app/`;
const CACHE_PREFIX = `wakagi ${FOLDER} `;
const CACHE = CACHE_PREFIX + BUILD.id;
const FILES = new Set(BUILD.files.map((file) => FOLDER + file));
const SHELL = `${FOLDER}index.html`;
const WATCH_MS = 1000;

const withoutQuery = (url) => url.replace(/[?#].*/, "");
const isShell = (url) => [FOLDER, SHELL].includes(withoutQuery(url));
// Every other file has a hash in its address, so an earlier build's copy of it will do.
const isPage = (url) => url.endsWith(".html");

// A file that is asked for again at once must not be downloaded twice.
const beingKept = new Map();

/** The file, and a promise that it has been kept. */
async function fetchFile(url) {
  const cache = await caches.open(CACHE);
  await beingKept.get(url)?.catch(() => {});
  const kept = await cache.match(url);
  if (kept) return [kept];
  const response = isPage(url)
    ? await fetch(url === SHELL ? FOLDER : url, { cache: "no-cache" })
    : ((await caches.match(url)) ?? (await fetch(url)));
  if (!response.ok) throw new Error(`${url} is missing.`);
  beingKept.set(url, cache.put(url, response.clone()));
  return [response, beingKept.get(url)];
}

const keepEveryFile = () => Promise.all([...FILES].map(async (url) => (await fetchFile(url))[1]));

async function serveFile(event, url) {
  // Full storage must not keep the file from the page.
  const [response, keeping] = await fetchFile(url).catch(async () => [await fetch(url)]);
  event.waitUntil(keeping?.catch(() => {}));
  return response;
}

const shells = async () => (await clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => isShell(url));

/** Any shell can answer, as all share one storage. They are listed with the last one used first. */
async function askShell(request) {
  const open = await shells();
  const shell = open.find(({ visibilityState }) => visibilityState === "visible") ?? open[0];
  if (!shell) return Response.error();
  const body = await request.arrayBuffer();
  const headers = [...request.headers, ["content-length", String(body.byteLength)]];
  if (request.referrer) headers.push(["referer", request.referrer]);
  const { port1: port, port2 } = new MessageChannel();
  const isNavigation = request.mode === "navigate";
  shell.postMessage({ method: request.method, url: request.url, headers, body, isNavigation }, [port2, body]);
  return responseFrom(port, shell);
}

/** The port brings { status, headers }, then pieces of the body, then null. A message to it cancels. */
function responseFrom(port, shell) {
  return new Promise((resolve) => {
    let stream;
    const finish = () => (clearInterval(watch), (port.onmessage = null));
    const watch = setInterval(async () => {
      if (await clients.get(shell.id)) return;
      finish();
      resolve(Response.error());
      stream.error();
    }, WATCH_MS);
    const body = new ReadableStream({
      start: (controller) => void (stream = controller),
      cancel: () => (port.postMessage("cancel"), finish()),
    });
    port.onmessage = ({ data }) => {
      if (data === null) finish(), stream.close();
      else if (!data.status) stream.enqueue(data);
      else if (data.status === 204) resolve(new Response(null, data));
      else {
        const location = new Headers(data.headers).get("location");
        resolve(location ? Response.redirect(new URL(location, APP), data.status) : new Response(body, data));
      }
    };
  });
}

// A first visit must not wait for every file. A newer build takes over only once it is whole.
addEventListener("install", (event) => event.waitUntil(self.registration.active && keepEveryFile()));

addEventListener("activate", (event) => {
  const isStale = (name) => name.startsWith(CACHE_PREFIX) && name !== CACHE;
  event.waitUntil(caches.keys().then((names) => Promise.all(names.filter(isStale).map((name) => caches.delete(name)))));
});

const ORDERS = {
  claim: () => clients.claim(),
  keep: keepEveryFile,
  // Another tab still runs the older build, and needs its files.
  "take over": async () => (await shells()).length === 1 && (await skipWaiting(), true),
  "stay awake": () => {},
};

addEventListener("message", (event) => {
  const done = Promise.resolve(ORDERS[event.data]()).then(Boolean, () => false);
  event.waitUntil(done.then((outcome) => event.ports[0].postMessage(outcome)));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const url = isShell(request.url) ? SHELL : withoutQuery(request.url);
  if (FILES.has(url)) return event.respondWith(serveFile(event, url));
  if (!url.startsWith(APP) || url.startsWith(`${APP}static/`)) return;
  // A link that was opened in a new tab needs a shell around it.
  if (request.destination === "document") event.respondWith(Response.redirect(`${FOLDER}#/${request.url.slice(APP.length)}`));
  else event.respondWith(askShell(request));
});
