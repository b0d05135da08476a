// Keeps Python's files in IndexedDB, in blocks, so that a click rewrites only what it changed.
// One tab at a time owns them, for as long as it has a request to answer.
import { Trouble } from "./python.js";

const FILES = ["/kept/wakagi.sqlite", "/kept/cookies.json"];
const BLOCK_BYTES = 32 << 10;
const STORE = "files";

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function isSame(block, other) {
  if (block.length !== other?.length) return false;
  for (let index = 0; index < block.length; index++) if (block[index] !== other[index]) return false;
  return true;
}

export async function openStorage(name) {
  try {
    const request = indexedDB.open(name);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    return await result(request);
  } catch {
    throw new Trouble("forbidden");
  }
}

export class Storage {
  #database;
  #files;
  #build;
  #hooks;
  /** What is stored: { id, build }, where the id changes with each save, and each file's blocks. */
  #stamp;
  #blocks = new Map();
  /** The files as the build made them. */
  #empty;
  #users = 0;
  #restores = 0;
  #lock;
  #saving = Promise.resolve();

  /** `hooks.close` runs before the files are replaced, and `hooks.migrate` if another build stored them. */
  constructor(database, files, build, hooks) {
    [this.#database, this.#files, this.#build, this.#hooks] = [database, files, build, hooks];
    this.#empty = new Map(FILES.map((path) => [path, this.#read(path)]));
  }

  get hasWork() {
    return Boolean(this.#stamp);
  }

  /** Runs the action while this tab owns the files, and they are up to date. */
  async owning(action) {
    if (!this.#users++) this.#lock = this.#acquire();
    const lock = this.#lock;
    try {
      await lock.ready;
      return await action();
    } finally {
      if (!--this.#users) this.#saving.finally(lock.release);
    }
  }

  #acquire() {
    const lock = {};
    const released = new Promise((resolve) => (lock.release = resolve));
    const granted = new Promise((resolve) => navigator.locks.request(this.#database.name, () => (resolve(), released)));
    lock.ready = granted.then(() => this.#load());
    return lock;
  }

  async #load() {
    const store = this.#database.transaction(STORE).objectStore(STORE);
    const stamp = await result(store.get("stamp"));
    if (stamp?.id === this.#stamp?.id) return;
    const blocks = await Promise.all(FILES.map((path) => result(store.getAll(IDBKeyRange.bound([path, 0], [path, Infinity])))));
    this.#blocks = new Map(FILES.map((path, index) => [path, blocks[index]]));
    this.#restore(stamp);
    this.#stamp = stamp;
  }

  /** Makes the files what is stored. */
  #restore(stamp) {
    this.#restores++;
    this.#hooks.close();
    for (const [path, blocks] of stamp ? this.#blocks : this.#empty) {
      const file = this.#files.open(path, "w");
      for (const block of blocks) this.#files.write(file, block, 0, block.length);
      this.#files.close(file);
    }
    if (stamp && stamp.build !== this.#build) this.#hooks.migrate();
  }

  #read(path) {
    const content = this.#files.readFile(path);
    const count = Math.ceil(content.length / BLOCK_BYTES);
    return Array.from({ length: count }, (_, index) => content.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES));
  }

  /** Stores the files, all or nothing, and says whether it could. If not, they go back to what is stored. */
  save() {
    const restores = this.#restores;
    // A save that failed meanwhile has taken this change back too.
    const attempt = () => restores === this.#restores && this.#write().then(() => true, () => (this.#restore(this.#stamp), false));
    return (this.#saving = this.#saving.then(attempt));
  }

  async #write() {
    const transaction = this.#database.transaction(STORE, "readwrite");
    const store = transaction.objectStore(STORE);
    const stamp = { id: crypto.randomUUID(), build: this.#build };
    const blocks = new Map();
    for (const path of FILES) {
      const before = this.#blocks.get(path) ?? [];
      const after = this.#read(path).map((block, index) => (isSame(block, before[index]) ? before[index] : block.slice()));
      after.forEach((block, index) => block === before[index] || store.put(block, [path, index]));
      store.delete(IDBKeyRange.bound([path, after.length], [path, Infinity]));
      blocks.set(path, after);
    }
    store.put(stamp, "stamp");
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    [this.#stamp, this.#blocks] = [stamp, blocks];
  }
}
