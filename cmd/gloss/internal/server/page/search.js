import { call } from "./api.js";
import { $, failure, field, fill, h, onSubmit } from "./dom.js";
import { passage } from "./evidence.js";
import { scope } from "./holdings.js";

let searching = new AbortController();

async function search() {
  const query = field("query").value.trim();
  if (!query) return;
  searching.abort();
  searching = new AbortController();
  const { signal } = searching;
  fill($("hits"), h("p", "working", "Searching…"));
  try {
    const { hits } = await call("search", { query, scope: scope() }, signal);
    fill($("hits"), hits.length === 0 && h("p", "faint", "No passage matches."), ...hits.map((hit) => passage(hit, hit.text)));
  } catch (error) {
    if (!signal.aborted) fill($("hits"), failure(error));
  }
}

onSubmit($("search-form"), search);
$("scope").addEventListener("change", search);
