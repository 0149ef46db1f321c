// Starts the viewer, or says why this browser cannot.

import * as files from "./files.js";
import { report, showProgress } from "./host.js";
import "./keys.js";
import start from "./sinew.js";

const NO_WEBGPU =
  "This browser has no WebGPU, which the viewer draws with. Recent versions of Chrome, Edge, Firefox and Safari " +
  "have it, with hardware acceleration on. The sinew program shows the same without a browser.";
const NOT_SECURE = "A browser gives WebGPU only to pages from https:// or localhost, and this is neither.";

/** @returns {Promise<Response>} The unpacked module. */
async function download() {
  const response = await fetch("sinew_bg.wasm.gzip");
  if (!response.ok) throw new Error(`The viewer could not be downloaded: the server answered ${response.status}.`);
  const length = Number(response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      received += chunk.length;
      showProgress(`Loading the viewer: ${(received / 1e6).toFixed(1)} MB`, length ? received / length : undefined);
      controller.enqueue(chunk);
    },
  });
  const module = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(module, { headers: { "Content-Type": "application/wasm" } });
}

async function run() {
  if (!isSecureContext) throw new Error(NOT_SECURE);
  if (!(await navigator.gpu?.requestAdapter())) throw new Error(NO_WEBGPU);
  await start({ module_or_path: await download() });
  showProgress("Starting the viewer");
}

/** Settles when the viewer has started, and has been given all files so far. @type {Promise<void>} */
let ready = run();
ready.catch((error) => report("error", error.message));

/** @param {Promise<files.Entry[]> | files.Entry[]} entries @param {boolean} wereChosen */
function open(entries, wereChosen) {
  const cannotRead = (error) => alert(`A file could not be read: ${error.message}`);
  ready = ready.then(() => Promise.resolve(entries).then((all) => files.open(all, wereChosen)).catch(cannotRead));
}

addEventListener("error", (event) => report("error", `The viewer has stopped, and the page must be loaded again: ${event.message}`));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  open(files.dropped(event.dataTransfer), false);
});
document.querySelector("input").addEventListener("change", ({ target }) => {
  open(files.chosen(target.files), true);
  // So that choosing the same file again is a change.
  target.value = "";
});
