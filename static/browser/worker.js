// The worker that runs the application. Its first message says where Python is, and each later one is a request.
import { JobWorker } from "./jobs.js";
import { startPython, Trouble } from "./python.js";
import { openStorage, Storage } from "./storage.js";

// The second worker starts ahead of its first job, but not while the first page is being drawn.
const JOB_WORKER_DELAY_MS = 3000;

const tellShell = (name, value) => postMessage([name, value]);

function giveUp(error) {
  console.error(error);
  tellShell("failed", error instanceof Trouble ? error.message : error instanceof SyntaxError ? "old" : "failed");
}

/** Writes one reply to the service worker's port. A file to download goes to the shell instead. */
class Reply {
  #port;
  #isNavigation;
  #download;
  #hasStarted = false;
  #hasEnded = false;
  #gone;

  constructor(port, isNavigation) {
    [this.#port, this.#isNavigation] = [port, isNavigation];
    this.#gone = new Promise((resolve) => (port.onmessage = resolve));
  }

  gone() {
    return this.#gone.then(() => {});
  }

  start(status, pairs) {
    if (this.#hasEnded) return;
    const headers = pairs.toJs();
    const name = new Headers(headers).get("content-disposition")?.match(/^attachment.*UTF-8''(.*)/)?.[1];
    if (name && this.#isNavigation) {
      this.#download = { name: decodeURIComponent(name), type: new Headers(headers).get("content-type"), pieces: [] };
      return;
    }
    this.#hasStarted = true;
    this.#port.postMessage({ status, headers });
  }

  write(bytes) {
    if (this.#hasEnded || !bytes.length) return;
    if (this.#download) this.#download.pieces.push(bytes.toJs());
    else this.#port.postMessage(bytes.toJs());
  }

  end() {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    // No Content leaves the page as it is.
    if (!this.#hasStarted) this.#port.postMessage({ status: 204 });
    this.#port.postMessage(null);
    if (!this.#download) return;
    const { name, type, pieces } = this.#download;
    tellShell("download", { name, file: new Blob(pieces, { type }) });
  }
}

async function start(site) {
  const database = await openStorage(`wakagi ${new URL(site.folder).pathname}`);
  let downloaded = 0;
  const jobs = new JobWorker(site);
  function load({ FS, pyimport }) {
    const runner = pyimport("wakagi.browser.runner").WorkerRunner(jobs);
    return { FS, bridge: pyimport("wakagi.browser.bridge").Bridge(site.folder, runner) };
  }
  const { FS, bridge } = await startPython(site, load, (bytes) => tellShell("downloaded", (downloaded += bytes)));
  const hooks = { close: () => bridge.database.close(), migrate: () => bridge.database.migrate() };
  const storage = new Storage(database, FS, site.files["application.bin"], hooks);
  await storage.owning(() => tellShell("ready", storage.hasWork));
  let warming;

  return async (request, reply) => {
    async function save() {
      const isSaved = await storage.save();
      // The rest of the reply would show a change that has been taken back.
      if (!isSaved) reply.end();
      tellShell("saved", isSaved);
    }
    await storage.owning(() => bridge.serve(request, reply, save));
    warming ??= setTimeout(() => jobs.start(), JOB_WORKER_DELAY_MS);
  };
}

onmessage = ({ data: site }) => {
  const started = start(site);
  started.catch(giveUp);
  onmessage = async ({ data: request, ports: [port] }) => {
    const reply = new Reply(port, request.isNavigation);
    try {
      await (await started)(request, reply);
    } catch (error) {
      giveUp(error);
    }
    reply.end();
  };
};
