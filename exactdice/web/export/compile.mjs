// Runs bytecode.py in Pyodide. The arguments are Pyodide's loader and the folder of zips.

import { argv, exit } from "node:process";
import { pathToFileURL } from "node:url";

const [loader, root] = argv.slice(2);
// The columns that a traceback would point at are a quarter of the packed bytecode.
const env = { PYTHONNODEBUGRANGES: "1" };
try {
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(pathToFileURL(loader).href);
  const pyodide = await loadPyodide({ stdLibURL: `${root}/stdlib.zip`, env });
  console.log("started");
  pyodide.mountNodeFS("/zips", root);
  pyodide.pyimport("sys").path.append("/zips/exactdice.zip");
  pyodide.pyimport("exactdice.web.request").warm_up();
  pyodide.pyimport("exactdice.web.export.bytecode").compile_folder("/zips");
} catch (error) {
  console.error(String(error).trim());
  exit(1);
}
