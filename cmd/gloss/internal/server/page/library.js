import { call, describe } from "./api.js";
import { $, count, failure, field, fill, h, onSubmit } from "./dom.js";
import { me, refreshHoldings } from "./holdings.js";

const listed = 500;
let generation = -1;
let writing = 0;

/** @param {{path: string, problems: Problem[]}} item @param {import("./dom.js").Child} [action] */
function entry({ path, problems }, action) {
  return h(
    "div",
    "entry",
    h("div", "row", h("bdi", "", path), action),
    ...problems.map((p) => h("p", "faint", `${p.cause}; ${p.remedy}.`)),
  );
}

/** @param {Status["files"]} files */
const entries = (files) => [
  ...files.slice(0, listed).map((file) => entry(file)),
  files.length > listed && h("p", "faint", `And ${count(files.length - listed, "other")}, which gloss status lists.`),
];

/** @param {string} path */
function removal(path) {
  const remove = async () => `${count((await call("remove", { paths: [path] })).removed, "file")} removed from the index.`;
  const onclick = () => confirm(`Remove ${path} from the index? Your own files stay; copies from a pack go.`) && write(remove);
  return h("button", { className: "quiet end", onclick, ariaLabel: `Remove ${path}` }, "Remove");
}

export async function refreshLibrary() {
  const { totals, roots, files } = await refreshHoldings();
  [$("add-form").hidden, $("sync").hidden] = [!me.write || me.in.length > 0, !me.write || !roots.length];
  const [unread, read] = [files.filter((f) => f.problems.length > 0), files.filter((f) => f.problems.length === 0)];
  fill(
    $("totals"),
    totals.files > 0 ? `${count(totals.files, "file")}, ${count(totals.passages, "passage")}` : "Nothing has been added yet",
  );
  fill(
    $("holding"),
    roots.length > 0 && h("div", "", h("h3", "", "Added"), ...roots.slice(0, listed).map((r) => entry(r, me.write && removal(r.path)))),
    unread.length > 0 && h("div", "unread", h("h3", "", "Not read, or read in part"), ...entries(unread)),
    read.length > 0 && h("details", "", h("summary", "", `${count(read.length, "file")} read`), ...entries(read)),
  );
}

/** @param {Progress} [event] */
function showProgress(event) {
  $("writing").hidden = !event && writing === 0;
  fill($("writing-text"), describe(event ?? { stage: "starting" }));
  $("writing-bar").hidden = !event?.total;
  Object.assign($("writing-bar"), { max: event?.total ?? 1, value: event?.done ?? 0 });
}

/** @param {() => Promise<string>} change */
async function write(change) {
  writing++;
  fill($("written"));
  showProgress();
  try {
    fill($("written"), h("p", "faint", await change()));
    await refreshLibrary();
  } catch (error) {
    fill($("written"), failure(error));
  }
  writing--;
  showProgress();
}

/** @param {Written} w */
const summary = (w) =>
  [`${count(w.added, "file")} added, ${w.updated} updated, ${w.moved} moved, ${w.removed} removed, ${w.unread} not read.`]
    .concat((w.notices ?? []).map((notice) => `Note: ${notice}.`))
    .join(" ");

/** Follows every writer of the server: this page, another, or the watcher. */
export async function poll() {
  const watching = !$("view-library").hidden;
  try {
    if (!document.hidden && me.in.length === 0 && !$("sign-in").hasAttribute("open")) {
      const now = await call("progress");
      showProgress(now.event);
      if (!now.event && generation !== now.generation) {
        generation = now.generation;
        await refreshLibrary();
      }
    }
  } catch {
    // The next thing that the reader does reports it.
  }
  setTimeout(poll, watching ? 500 : 2000);
}

const folder = field("folder");
onSubmit($("add-form"), () =>
  write(async () => {
    const added = await call("add", { paths: [folder.value.trim()] });
    folder.value = "";
    return summary(added);
  }),
);
$("sync").onclick = () => write(async () => summary(await call("sync", {})));
folder.addEventListener("input", async () => {
  const prefix = folder.value;
  const { folders } = await call("folders", { prefix }).catch(() => ({ folders: [] }));
  if (prefix === folder.value) fill($("folders"), ...folders.map((value) => h("option", { value })));
});
