// Starts Pyodide with Wakagi and its libraries, in either worker.

const BUNDLES = ["libraries.bin", "application.bin"];

/** An error that the shell has a notice for. */
export class Trouble extends Error {}

async function download(url, onBytes) {
  const counter = new TransformStream({ transform: (piece, stream) => (onBytes(piece.length), stream.enqueue(piece)) });
  try {
    const response = await fetch(url);
    if (response.ok) return await new Response(response.body.pipeThrough(counter)).blob();
  } catch {}
  throw new Trouble("unreachable");
}

/** A bundle is a line of JSON with each file's path and size, and then the files, all in Zstandard. */
async function unpack({ FS, pyimport, toPy }, blob) {
  const packed = toPy(new Uint8Array(await blob.arrayBuffer()));
  const unpacked = pyimport("compression.zstd").decompress(packed);
  const bundle = unpacked.toJs();
  for (const proxy of [packed, unpacked]) proxy.destroy();
  let offset = bundle.indexOf(10) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bundle.subarray(0, offset)))) {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bundle.subarray(offset, (offset += size)), { canOwn: true });
  }
}

/** Gives what `load` makes of the new Python. `files` gives the address of each file, from `folder`. */
export async function startPython({ folder, files }, load, onBytes = () => {}) {
  // Pyodide fetches its own files, but reports no progress. It will find them in the cache.
  const blobs = Object.fromEntries(Object.entries(files).map(([name, file]) => [name, download(folder + file, onBytes)]));
  await Promise.all(Object.keys(blobs).filter((name) => !BUNDLES.includes(name)).map((name) => blobs[name]));
  if (!WebAssembly.validate(await (await blobs["pyodide.asm.wasm"]).arrayBuffer())) throw new Trouble("old");
  const { loadPyodide } = await import(folder + files["pyodide.mjs"]);
  const python = await loadPyodide({ env: { PYTHONPATH: "/libraries:/application" } });
  for (const name of BUNDLES) await unpack(python, await blobs[name]);
  python.runPython("import importlib; importlib.invalidate_caches()");
  // The libraries' objects last for good, so collecting while they are imported would only slow the start.
  python.runPython("import gc; gc.disable()");
  const loaded = load(python);
  python.runPython("gc.freeze(); gc.set_threshold(10_000); gc.enable()");
  return loaded;
}
