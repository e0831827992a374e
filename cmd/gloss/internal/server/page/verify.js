import { describe, follow } from "./api.js";
import { $, count, failure, field, fill, onSubmit, stoppable } from "./dom.js";
import { judged } from "./evidence.js";
import { scope } from "./holdings.js";

const [draft, status] = [field("draft"), $("verify-status")];

onSubmit($("verify-form"), () =>
  stoppable("verify", async (signal) => {
    fill($("verdicts"));
    try {
      const { sentences } = await follow("verify", { text: draft.value, scope: scope() }, signal, (event) => fill(status, describe(event)));
      fill(status, `${sentences.filter((s) => s.verdict === "supported").length} of ${count(sentences.length, "sentence")} supported`);
      fill($("verdicts"), ...sentences.map(judged));
    } catch (error) {
      fill(status);
      fill($("verdicts"), failure(error));
    }
  }),
);

draft.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) draft.form?.requestSubmit();
});
