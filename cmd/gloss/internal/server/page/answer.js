import { call } from "./api.js";
import { failure, fill, h, onSubmit } from "./dom.js";
import { cite, judged, passage, sentence } from "./evidence.js";

/**
 * Returns the answer's text, in which the sentences that stand and the numbers of citations are live.
 * @param {Answer} answer @param {Sentence[]} standing
 */
function prose({ text, citations }, standing) {
  /** @param {string} number */
  const mark = (number) => cite(citations[+number - 1], +number);
  /** @param {string} piece of Gloss's own words, which name commands */
  const live = (piece) => {
    if (piece === "`gloss status --unread`") return h("a", { href: "#library" }, "Library");
    if (piece.startsWith("`")) return h("code", "", piece.slice(1, -1));
    return /^\[\d+\]$/.test(piece) ? mark(piece.slice(1, -1)) : piece;
  };
  /** @type {import("./dom.js").Child[]} */
  const nodes = [];
  let rest = text;
  for (const s of standing) {
    const at = rest.indexOf(s.text);
    if (at < 0) continue;
    nodes.push(rest.slice(0, at));
    rest = rest.slice(at + s.text.length);
    const marks = rest.match(/^ (\[\d+\])+/)?.[0] ?? "";
    nodes.push(sentence(s, (marks.match(/\d+/g) ?? []).map(mark)));
    rest = rest.slice(marks.length);
  }
  return h("p", { className: "prose", dir: "auto" }, ...nodes, ...rest.split(/(\[\d+\]|`[^`]+`)/).map(live));
}

/** @param {Answer} answer @param {boolean} found */
export function answerView(answer, found) {
  const standing = answer.sentences.filter((s) => found && s.verdict === answer.verdict);
  const failed = answer.sentences.filter((s) => !standing.includes(s));
  const misses = answer.citations.length > 0 ? [] : (answer.steps[0]?.passages.slice(0, 3) ?? []);
  const leftOut = h(
    "summary",
    "",
    found ? "Left out, because the judge did not pass it" : "What the model tried, and why it did not stand",
  );
  return h(
    "div",
    "",
    prose(answer, standing),
    ...answer.citations.map((c, i) => passage(c, c.quote, `${i + 1}`)),
    misses.length > 0 &&
      h("div", "misses", h("h3", "", "Nearest passages"), ...misses.map((p) => passage({ ...p, annotation: undefined }, p.text))),
    failed.length > 0 && h("details", "steps", leftOut, ...failed.map(judged)),
  );
}

/** @param {Answer} answer */
export function correction(answer) {
  const right = h("input", { placeholder: "The right answer", ariaLabel: "The right answer", required: true });
  const none = h("input", { type: "checkbox" });
  const outcome = h("div", { role: "status" });
  const entry = h("div", "box row", right, h("button", "primary", "Save"));
  const form = h("form", "", entry, h("label", "faint row", none, "The documents hold no answer"), outcome);
  none.onchange = () => {
    right.disabled = none.checked;
  };
  onSubmit(form, async () => {
    try {
      const body = { question: answer.rewrite ?? answer.question, right: none.checked ? "" : right.value, wrong: answer.text };
      const { file } = await call("corrections", body);
      fill(outcome, h("p", "faint saved", "Saved as a test question", file && ": ", file && h("code", "", `gloss eval ${file}`)));
    } catch (error) {
      fill(outcome, failure(error));
    }
  });
  return h("details", "correction", h("summary", "", "Mark as wrong"), form);
}
