// Runs one call of prepare.py in Pyodide: node prepare.mjs RUNTIME CALL INSIDE=OUTSIDE...
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, call, ...mounts] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
// Compiled code is much smaller without the columns that tracebacks underline.
const python = await loadPyodide({ env: { PYTHONPATH: "/libraries:/application", PYTHONNODEBUGRANGES: "1" } });
for (const mount of mounts) python.mountNodeFS(...mount.match(/^(.*?)=(.*)$/).slice(1));
python.runPython("import importlib; importlib.invalidate_caches()");
python.runPython(readFileSync(new URL("prepare.py", import.meta.url), "utf8"));
// Node.js would print an uncaught error's line of source, which is all of Pyodide.
await python.runPythonAsync(call).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
