// What the viewer asks of the page. `src/bin/sinew/host/page.rs` is the other half.

/** @typedef {object} Given A file, and those that it names.
 * @property {string} name The path that it came under.
 * @property {Uint8Array} bytes
 * @property {string[]} wanted The relative paths that it names.
 * @property {Map<string, Uint8Array>} others Those of them that came. */

/** @type {Map<string, Given>} By path. A new file never takes the path of one that is here. */
export const given = new Map();

const cover = document.getElementById("cover");
/** @type {((description: object) => void)[]} */
const describing = [];
let hasUnsavedWork = false;

addEventListener("beforeunload", (event) => hasUnsavedWork && event.preventDefault());

/** @returns {HTMLCanvasElement} */
export function canvas() {
  return document.querySelector("canvas");
}

/** @param {string} path @param {string} [relative] @returns {Uint8Array | undefined} */
export function read(path, relative) {
  const file = given.get(path);
  return relative === undefined ? file?.bytes : file?.others.get(relative);
}

/** @param {string} path @returns {string | undefined} */
export function givenName(path) {
  return given.get(path)?.name;
}

/** The latest file that came under this name, or else with its last part, in any letter case.
 * @param {string} name @returns {string | undefined} Its path. */
export function locate(name) {
  const last = (path) => path.split("/").at(-1).normalize().toLowerCase();
  const files = [...given].reverse();
  return (files.find(([, file]) => file.name === name) ?? files.find(([, file]) => last(file.name) === last(name)))?.[0];
}

const DRAFT = "sinew draft ";

/** Storage may be full, or turned off. @template T @param {() => T} work @returns {T | undefined} */
function inStorage(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** @returns {string[]} */
export function draftNames() {
  const keys = inStorage(() => Object.keys(localStorage)) ?? [];
  return keys.filter((key) => key.startsWith(DRAFT)).map((key) => key.slice(DRAFT.length));
}

/** @param {string} name @returns {string | undefined} */
export function readDraft(name) {
  return inStorage(() => localStorage.getItem(DRAFT + name)) ?? undefined;
}

/** @param {string} name @param {string} [text] @returns {boolean} */
export function writeDraft(name, text) {
  const write = () => (text === undefined ? localStorage.removeItem(DRAFT + name) : localStorage.setItem(DRAFT + name, text));
  return inStorage(() => (write(), true)) ?? false;
}

/** @param {string} a @param {string} b */
export function swap(a, b) {
  const [first, second] = [given.get(a), given.get(b)];
  given.set(a, second).set(b, first);
}

/** @param {string[]} paths */
export function keepOnly(paths) {
  for (const path of given.keys()) if (!paths.includes(path)) given.delete(path);
}

/** @param {string} name @param {Uint8Array} bytes */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function showFileDialog() {
  document.querySelector("input").click();
}

/** @param {string} text */
export function copy(text) {
  navigator.clipboard.writeText(text).catch(console.warn);
}

/** Runs it once the frame after this one is on the screen. @param {() => void} work */
export function afterPainting(work) {
  requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(work)));
}

/** Covers the viewer with a message. @param {string} message @param {number} [share] From 0 to 1, if known. */
export function showProgress(message, share) {
  if (cover.classList.contains("failed")) return;
  const bar = document.querySelector("progress");
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
  document.getElementById("message").textContent = message;
  cover.hidden = false;
}

/** An error ends the viewer, and the first one stays on the page. @param {string} label @param {string} message */
export function report(label, message) {
  if (label !== "error") return console.warn(message);
  console.error(message);
  showProgress(message);
  cover.classList.add("failed");
}

/** @param {string} title @param {boolean} isUnsaved @returns {boolean} Whether to `describe` the frame. */
export function frameDrawn(title, isUnsaved) {
  if (!cover.hidden && !cover.classList.contains("failed")) {
    cover.hidden = true;
    canvas().focus();
  }
  if (document.title !== title) document.title = title;
  hasUnsavedWork = isUnsaved;
  return describing.length > 0;
}

/** @param {string} json */
export function describe(json) {
  describing.splice(0).forEach((resolve) => resolve(JSON.parse(json)));
}

/** For tests. @returns {Promise<object>} What the next frame shows. */
export function nextFrame() {
  return new Promise((resolve) => describing.push(resolve));
}
