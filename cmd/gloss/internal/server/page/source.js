// The panel that shows a quote where it stands.
import { call } from "./api.js";
import { $, baseName, failure, fill, h } from "./dom.js";

let loading = new AbortController();
/** @type {HTMLElement | undefined} */
let opener;

/** @param {Source} source */
export const nameOf = (source) => baseName(source.path) + (source.id && ` #${source.id}`);

/** @param {Excerpt["pictures"][number]} picture */
function sheet({ page, jpeg, boxes }) {
  const marks = boxes.map(([left, top, right, bottom]) => {
    const mark = h("mark", "");
    mark.style.inset = [top, 1 - right, 1 - bottom, left].map((side) => `${100 * side}%`).join(" ");
    return mark;
  });
  const image = h("img", { src: `data:image/jpeg;base64,${jpeg}`, alt: `Page ${page}, with the quote highlighted` });
  const whole = h("div", "sheet", image, ...marks);
  whole.onclick = () => {
    whole.classList.toggle("zoomed");
    marks[0]?.scrollIntoView({ block: "center", inline: "center" });
  };
  return whole;
}

/** @param {Source} source @param {HTMLElement} from gets the focus back */
export async function openSource(source, from) {
  const { path, id, rev, start, end } = source;
  const [body, request] = [$("source-body"), { path, id, rev, start, end }];
  const reveal = () => body.querySelector("mark")?.scrollIntoView({ block: "center" });
  closeSource();
  [loading, opener, $("source").hidden, from.ariaCurrent] = [new AbortController(), from, false, "true"];
  const { signal } = loading;
  fill($("source-name"), nameOf(source));
  fill($("source-place"), `${source.place} · ${source.heading}`);
  $("source-name").title = path;
  fill(body);
  body.tabIndex = 0;
  body.focus();
  try {
    const { before, quote, after } = await call("excerpt", request, signal);
    const text = h("div", { className: "document", dir: "auto" }, before, h("mark", "", quote), after);
    const where = h("div", "", h("h3", "", "File"), ...[source, ...(source.copies ?? [])].slice(0, 20).map((s) => h("p", "faint", s.path)));
    fill(body, source.stale && h("p", "error", "The file has changed or gone. This is its text as it was indexed."), text, where);
    reveal();
    if (source.stale || !/\.pdf$/i.test(path)) return;
    const { pictures } = await call("excerpt", { ...request, pictures: true }, signal);
    if (pictures.length === 0) return;
    fill(body, ...pictures.map(sheet), h("details", "", h("summary", "", "As text"), text), where);
    body.querySelector("img")?.addEventListener("load", reveal);
  } catch (error) {
    if (!signal.aborted) body.prepend(failure(error));
  }
}

/** Reports whether it was open. */
export function closeSource() {
  if ($("source").hidden) return false;
  loading.abort();
  $("source").hidden = true;
  opener?.removeAttribute("aria-current");
  opener?.focus({ preventScroll: true });
  return true;
}

$("source-close").onclick = closeSource;
