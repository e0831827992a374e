import { answerView, correction } from "./answer.js";
import { call, describe, follow } from "./api.js";
import { $, failure, field, fill, h, onSubmit, stoppable } from "./dom.js";
import { round } from "./evidence.js";
import { me, scope } from "./holdings.js";
import { closeSource } from "./source.js";

/** @type {{question: string, answer: string}[]} */
let history = [];
const question = field("question");

/** @param {boolean} talking */
function setTalking(talking) {
  [$("welcome").hidden, $("forget").hidden] = [talking, !talking];
  question.placeholder = talking ? "Ask a follow-up" : "Ask a question";
}

/** @param {string} asked @param {AbortSignal} signal */
async function ask(asked, signal) {
  const [rewrite, notices, rounds] = [h("p", "faint rewrite"), h("div", "faint"), h("div", "")];
  const [working, summary] = [h("p", "working", "Searching…"), h("summary", "", "Passages and notes")];
  const outcome = h("div", { className: "outcome", role: "status" }, working);
  const steps = h("details", { className: "steps", open: true, hidden: true }, summary, rounds);
  const turn = h("article", "turn", h("h2", { dir: "auto" }, asked), rewrite, outcome, notices, steps);
  $("turns").append(turn);
  turn.scrollIntoView();
  /** @type {Map<string, Step>} */
  const seen = new Map();
  /** @param {Step[]} all @param {string} [askedAs] */
  const show = (all, askedAs) => {
    if (askedAs) fill(rewrite, `Asked as: ${askedAs}`);
    steps.hidden = all.length === 0;
    fill(rounds, ...all.map(round));
  };
  try {
    const body = { question: asked, history: history.slice(-3), scope: scope(), effort: field("effort").value };
    const answer = await follow("ask", body, signal, (event) => {
      if (event.notice) notices.append(h("p", "", `Note: ${event.notice}.`));
      else if (!event.step && event.stage !== "load") fill(working, describe(event));
      if (event.step) seen.set(event.step.query, event.step);
      if (event.step || event.rewrite) show([...seen.values()], event.rewrite);
      if (event.step && seen.size === 1 && event.stage === "shortlist") turn.scrollIntoView();
    });
    show(answer.steps, answer.rewrite);
    fill(outcome, answerView(answer, answer.verdict !== "not_found"));
    fill(summary, `Passages and notes · ${answer.cached ? "answered before" : `${answer.cost.seconds.toFixed(1)} s`}`);
    steps.open = false;
    // Annotations take as long as an answer, so they are written when someone first looks.
    summary.onclick = async () => {
      summary.onclick = null;
      const waiting = h("p", "faint", "Annotating…");
      rounds.before(waiting);
      try {
        show((await call("ask", { ...body, annotate: true })).steps);
        waiting.remove();
      } catch (error) {
        fill(waiting, failure(error));
      }
    };
    if (me.write) turn.append(correction(answer));
    if (turn.isConnected) history.push({ question: answer.rewrite ?? asked, answer: answer.text });
    turn.scrollIntoView();
  } catch (error) {
    fill(outcome, failure(error));
    if (turn.isConnected) question.value ||= asked;
  }
}

onSubmit($("ask-form"), () => {
  const asked = question.value.trim();
  if (!asked) return;
  stoppable("ask", (signal) => {
    question.value = "";
    question.focus();
    setTalking(true);
    return ask(asked, signal);
  });
});

question.addEventListener("keydown", (event) => {
  // An input method uses Enter to choose characters. Safari tells that only by the key code.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  question.form?.requestSubmit();
});

$("forget").onclick = () => {
  $("ask-stop").click();
  closeSource();
  history = [];
  fill($("turns"));
  setTalking(false);
  question.focus();
};

// What was said of other documents must not reword a question to these.
$("scope").addEventListener("change", () => {
  history = [];
});
