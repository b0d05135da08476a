// The first worker's end of the second one. wakagi/browser/runner.py calls it.

export class JobWorker {
  #site;
  #worker;
  #isBusy = false;
  #reply;
  #waiting;

  constructor(site) {
    this.#site = site;
  }

  start() {
    if (this.#worker) return;
    this.#worker = new Worker(new URL("job-worker.js", import.meta.url), { type: "module" });
    this.#worker.postMessage(this.#site);
    this.#worker.onmessage = ({ data: report }) => {
      [this.#isBusy, this.#reply] = [!report.reply, report.reply];
      this.#waiting.resolve(report);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#stop();
      this.#waiting?.reject(new Error(event.message));
    };
  }

  send(work) {
    this.start();
    [this.#isBusy, this.#reply] = [true, undefined];
    this.#worker.postMessage(work.toJs());
  }

  /** The next share done, or the reply. */
  async receive() {
    return this.#reply ? { reply: this.#reply } : new Promise((resolve, reject) => (this.#waiting = { resolve, reject }));
  }

  /** Python cannot be interrupted, so a job is stopped by replacing its worker. */
  stopIfBusy() {
    if (!this.#isBusy) return;
    this.#stop();
    this.start();
  }

  #stop() {
    this.#worker.terminate();
    [this.#worker, this.#isBusy] = [undefined, false];
  }
}
