// Who the reader is, what they can see, and the part of it that they have picked.
import { call, wholeStatus } from "./api.js";
import { $, baseName, count, field, fill, h } from "./dom.js";

const listed = 300;

/** @type {Caller} */
export let me = { name: "", in: [], write: false };

export const scope = () => (field("scope").value ? { in: [field("scope").value] } : {});

/** @param {Status} status */
function offerScopes({ roots, files }) {
  const tops = [...roots.filter((root) => root.folder).map((root) => root.path), ...me.in];
  const read = files.filter((file) => file.state !== "skipped").map((file) => file.path);
  /** @type {Map<string, string>} */
  const folders = new Map();
  for (const path of read) {
    const top = tops.find((folder) => path.startsWith(`${folder}/`));
    for (let end = top?.length ?? -1; top && end >= 0; end = path.indexOf("/", end + 1)) {
      folders.set(path.slice(0, end), baseName(top) + path.slice(top.length, end));
    }
  }
  /** @param {string} label @param {string[][]} options */
  const group = (label, options) =>
    options.length > 0 && h("optgroup", { label }, ...options.map(([value, name]) => h("option", { value, title: value }, name)));
  const picker = field("scope");
  const picked = picker.value;
  const shallowest = [...folders].sort(([a], [b]) => a.split("/").length - b.split("/").length).slice(0, listed);
  const single = read.length > listed ? [] : read.map((path) => [path, baseName(path)]);
  // A choice that has left the index stays, and is refused, rather than become all documents unseen.
  const gone = picked && ![...shallowest, ...single].some(([path]) => path === picked) ? [[picked, baseName(picked)]] : [];
  fill(picker, h("option", { value: "" }, "All documents"), group("Folders", [...shallowest, ...gone].sort()), group("Files", single));
  picker.value = picked;
}

export async function refreshHoldings() {
  me = await call("me");
  const status = await wholeStatus();
  offerScopes(status);
  const { documents } = status.totals;
  fill(
    $("holdings"),
    documents > 0 ? `${count(documents, "document")} in your library` : h("a", { href: "#library" }, "Add a folder to begin"),
  );
  return status;
}
