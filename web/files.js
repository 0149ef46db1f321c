// Reads dropped and chosen files, and hands them to the viewer.

import { given } from "./host.js";
import { otherFiles, takeFiles } from "./sinew.js";

/** @typedef {{path: string, file: File}} Entry */
/** @typedef {import("./host.js").Given} Given */

/** The library's limit in a browser. */
const MOST_BYTES = 128 * 2 ** 20;
const KNOWN = /\.(gltf|glb|vrm|vrma|fbx|bvh|sinew|json)$/i;
const IMAGE = /\.(png|jpe?g|webp)$/i;

/** @type {Given[]} The last files of those kinds to come, which may have failed for want of a buffer. */
let latest = [];

/** @param {DataTransfer} transfer @returns {Promise<Entry[]>} With all that is in its folders. */
export async function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const each = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? within(entry) : chosen([item.getAsFile()]);
  });
  return (await Promise.all(each)).flat();
}

/** @param {Iterable<File>} files @returns {Entry[]} */
export function chosen(files) {
  return [...files].map((file) => ({ path: file.name, file }));
}

/** @param {FileSystemEntry} entry @returns {Promise<Entry[]>} */
async function within(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
  const reader = entry.createReader();
  const entries = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length > 0; ) entries.push(...some);
  return (await Promise.all(entries.map(within))).flat();
}

/** Gives the viewer those of a kind that Sinew reads. Without any, they are buffers and textures for files that came
 * earlier, or else the viewer says what is wrong with the first.
 * @param {Entry[]} entries @param {boolean} wereChosen */
export async function open(entries, wereChosen) {
  const known = entries.filter(({ path }) => KNOWN.test(path));
  // A document may give them to materials.
  if (known.some(({ path }) => /\.json$/i.test(path))) known.push(...entries.filter(({ path }) => IMAGE.test(path)));
  const earlier = known.length > 0 ? [] : wanting(entries);
  const models = known.length + earlier.length > 0 ? known : entries.slice(0, 1);
  const files = [...earlier, ...(await Promise.all(models.map(read)))];
  const completed = await Promise.all(files.map((file) => withOthers(file, entries, earlier.length > 0)));
  if (known.length + earlier.length > 0) latest = completed;
  // All at once, since the viewer frees what it has not been told of.
  takeFiles(completed.map(store), wereChosen && earlier.length === 0);
}

/** The last files to come if one of them lacks any of these, or else the open ones that name any.
 * @param {Entry[]} entries @returns {Given[]} */
function wanting(entries) {
  const names = (file, paths) => paths.some((relative) => find(entries, file.name, relative, true));
  const lacks = (file) => names(file, file.wanted.filter((relative) => !file.others.has(relative)));
  return latest.some(lacks) ? latest : [...given.values()].filter((file) => names(file, file.wanted));
}

/** @param {Entry} entry @returns {Promise<Given>} */
async function read({ path, file }) {
  const bytes = await bytesOf(file);
  return { name: path, bytes, wanted: otherFiles(bytes), others: new Map() };
}

/** @param {Given} file @param {Entry[]} entries @param {boolean} cameLater @returns {Promise<Given>} */
async function withOthers(file, entries, cameLater) {
  const others = new Map(file.others);
  for (const relative of file.wanted) {
    const other = find(entries, file.name, relative, cameLater);
    if (other) others.set(relative, await bytesOf(other.file));
  }
  return { ...file, others };
}

/** @param {Given} file @returns {string} Its path, which is in a numbered folder if its name is taken. */
function store(file) {
  let path = file.name;
  for (let number = 2; given.has(path); number++) path = `(${number})/${file.name}`;
  given.set(path, file);
  return path;
}

/** No more of it than shows that it is too large. @param {File} file @returns {Promise<Uint8Array>} */
async function bytesOf(file) {
  return new Uint8Array(await file.slice(0, MOST_BYTES + 1).arrayBuffer());
}

/** The file at a path from a model, in any letter case. Files that came without their folder go by their names,
 * and so do all that came later than the model.
 * @param {Entry[]} entries @param {string} model @param {string} relative @param {boolean} cameLater
 * @returns {Entry | undefined} */
function find(entries, model, relative, cameLater) {
  const parts = model.split("/").slice(0, -1);
  for (const part of relative.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  const folded = (path) => path.normalize().toLowerCase();
  const at = (wanted) => entries.find(({ path }) => path === wanted) ?? entries.find(({ path }) => folded(path) === folded(wanted));
  const name = parts.at(-1) ?? "";
  const anywhere = () => entries.find(({ path }) => folded(path).endsWith(`/${folded(name)}`));
  return at(parts.join("/")) ?? at(name) ?? (cameLater ? anywhere() : undefined);
}
