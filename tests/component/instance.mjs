// A thread that holds one instance in jco, and makes the calls that it is sent.
import { parentPort, workerData } from "node:worker_threads";
import { instantiate } from "../../examples/javascript/build/athena.js";
import { WASIShim } from "../../examples/javascript/node_modules/@bytecodealliance/preview2-shim/dist/common/instantiation.js";

const athena = await instantiate(undefined, new WASIShim({ sandbox: workerData }).getImportObject());

parentPort.on("message", ([part, name, args]) => {
  try {
    parentPort.postMessage(athena[part][name](args));
  } catch (error) {
    if (!error.payload) throw error;
    parentPort.postMessage({ error: error.payload });
  }
});
