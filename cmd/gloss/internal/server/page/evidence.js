// Sentences, passages and rounds, as all the views show them.
import { h } from "./dom.js";
import { nameOf, openSource } from "./source.js";

/** @type {Record<string, string>} */
const verdicts = { supported: "✓ supported", contradicted: "✕ contradicted", unchecked: "? unchecked", not_found: "? not found" };

/** @param {HTMLButtonElement} button @param {Source} source */
function opening(button, source) {
  [button.type, button.onclick] = ["button", () => openSource(source, button)];
  return button;
}

/** @param {Source} source @param {number} number */
export function cite(source, number) {
  const where = `${nameOf(source)}, ${source.place}`;
  return opening(h("button", { className: "cite", title: where, ariaLabel: `Source ${number}: ${where}` }, `${number}`), source);
}

/** @param {Source & Partial<Passage>} source @param {string} text @param {string} [label] */
export function passage(source, text, label) {
  const { annotation, score } = source;
  const head = h(
    "span",
    "row",
    label && h("span", "number", label),
    h("bdi", "name", nameOf(source)),
    h("span", "faint", source.place + (source.stale ? " · changed since" : "")),
    annotation !== undefined && !!score && h("span", "score end", `${score.toFixed(1)} of 5`),
  );
  const quote = h("span", { className: "quote", dir: "auto" }, text);
  return opening(h("button", "passage", head, quote, annotation && h("span", "annotation", annotation)), source);
}

/**
 * A click on the words opens their first source.
 * @param {Sentence} s @param {HTMLElement[]} marks
 */
export function sentence(s, marks) {
  const words = h("span", s.citations.length > 0 ? "words linked" : "words", s.text);
  words.onclick = () => s.citations.length > 0 && getSelection()?.isCollapsed && openSource(s.citations[0], marks[0] ?? words);
  const title = s.support === null ? "" : `Support ${s.support.toFixed(2)}`;
  return h(
    "span",
    `sentence ${s.verdict}`,
    words,
    ...marks,
    h("span", { className: "verdict", title }, verdicts[s.verdict] ?? "? not supported"),
  );
}

/** @param {Sentence} s */
export function judged(s) {
  const label = s.verdict === "unsupported" ? "nearest" : undefined;
  const why = s.reason && h("p", "faint", `Because ${s.reason}.`);
  return h(
    "div",
    "judged",
    h("p", { className: "prose", dir: "auto" }, sentence(s, [])),
    why,
    ...s.citations.map((c) => passage(c, c.quote, label)),
  );
}

/** @param {Step} step @param {number} index */
export function round(step, index) {
  return h(
    "div",
    "round",
    index > 0 && h("h3", "", "Searched again"),
    index > 0 && h("p", "faint", step.query),
    ...step.passages.map((p) => passage(p, p.text, p.number ? `${p.number}` : undefined)),
    step.note && h("h3", "", "Notes"),
    step.note && h("p", "note", step.note),
  );
}
