// Reads dropped and chosen files, and hands them to the viewer.

import { given } from "./host.js";
import { otherFiles, takeFiles } from "./sinew.js";

/** @typedef {{path: string, file: File}} Entry */

/** The library's limit in a browser. */
const MOST_BYTES = 128 * 2 ** 20;
/** Of files that come together, the first with a mesh is the character. Within a kind, the largest comes first. */
const KINDS = [/\.(gltf|vrm)$/i, /\.(glb|fbx|sinew)$/i, /\.(bvh|vrma)$/i, /\.json$/i];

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

/** Opens those of a kind that Sinew reads, or else the first, for the viewer to say what is wrong with it.
 * @param {Entry[]} entries @param {boolean} wereChosen */
export async function open(entries, wereChosen) {
  const ofKind = (kind) => entries.filter(({ path }) => kind.test(path)).sort((a, b) => b.file.size - a.file.size);
  const known = KINDS.flatMap(ofKind);
  const read = new Map();
  for (const { path, file } of known.length > 0 ? known : entries.slice(0, 1)) {
    // A folder may hold any JSON. A graph file may be in UTF-16.
    if (entries.length > 1 && /\.json$/i.test(path) && !(await file.text()).replaceAll("\0", "").includes("sinew_graph")) continue;
    const own = { bytes: await bytesOf(file), others: new Map() };
    for (const relative of otherFiles(own.bytes)) {
      const other = find(entries, path, relative);
      if (other) own.others.set(relative, await bytesOf(other.file));
    }
    read.set(path, own);
  }
  // All at once, since the viewer frees what it has not been told of.
  read.forEach((own, path) => given.set(path, own));
  takeFiles([...read.keys()], wereChosen);
}

/** No more of it than shows that it is too large. @param {File} file @returns {Promise<Uint8Array>} */
async function bytesOf(file) {
  return new Uint8Array(await file.slice(0, MOST_BYTES + 1).arrayBuffer());
}

/** The file at a path from a model, in any letter case. Files that came without their folder go by their names.
 * @param {Entry[]} entries @param {string} model @param {string} relative @returns {Entry | undefined} */
function find(entries, model, relative) {
  const parts = model.split("/").slice(0, -1);
  for (const part of relative.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  const folded = (path) => path.normalize().toLowerCase();
  const at = (wanted) => entries.find(({ path }) => path === wanted) ?? entries.find(({ path }) => folded(path) === folded(wanted));
  return at(parts.join("/")) ?? at(parts.at(-1) ?? "");
}
