import { $, field, onSubmit } from "./dom.js";

const tokenKey = "gloss-token";

// The owner's link carries the token, which must not stay in the address bar.
function signInFromLink() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!token) return false;
  localStorage.setItem(tokenKey, token);
  history.replaceState(null, "", location.pathname);
  return true;
}
signInFromLink();
addEventListener("hashchange", () => signInFromLink() && location.reload());

/** @param {string} route @param {object | undefined} body @param {string} accept @param {AbortSignal} [signal] */
async function send(route, body, accept, signal) {
  const token = localStorage.getItem(tokenKey);
  const response = await fetch(`api/${route}`, {
    method: body ? "POST" : "GET",
    body: JSON.stringify(body),
    headers: { Accept: accept, "Content-Type": "application/json", ...(token ? { Authorization: `Bearer ${token}` } : {}) },
    signal,
  });
  if (response.status === 401) {
    if (token)
      $("sign-in-why").textContent =
        "That token is unknown or was revoked. The server's owner gets a link from gloss token link, and can make you another.";
    localStorage.removeItem(tokenKey);
    /** @type {HTMLDialogElement} */ ($("sign-in")).showModal();
  }
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response;
}

/**
 * @template {keyof Results} Route
 * @param {Route} route @param {object} [body] @param {AbortSignal} [signal]
 * @returns {Promise<Results[Route]>}
 */
export async function call(route, body, signal) {
  return (await send(route, body, "application/json", signal)).json();
}

/** Returns all pages of the status as one. */
export async function wholeStatus() {
  /** @param {string} after @returns {Promise<Status>} */
  const page = async (after) => (await send(`status?limit=10000&after=${after}`, undefined, "application/json")).json();
  const status = await page("");
  while (status.next) {
    const { roots, files, next } = await page(status.next);
    Object.assign(status, { roots: status.roots.concat(roots), files: status.files.concat(files), next });
  }
  return status;
}

/**
 * Is call for a route that reports its progress.
 * @template {keyof Results} Route
 * @param {Route} route @param {object} body @param {AbortSignal} signal @param {(event: Progress) => void} onProgress
 * @returns {Promise<Results[Route]>}
 */
export async function follow(route, body, signal, onProgress) {
  const response = await send(route, body, "text/event-stream", signal);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    const events = (rest + part.value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) {
      const [name, data] = event.split("\ndata: ");
      if (name === "event: result") return JSON.parse(data);
      if (name === "event: error") throw new Error(JSON.parse(data).error.message);
      onProgress(JSON.parse(data));
    }
  }
  throw new Error("The server stopped before it had finished.");
}

/** @type {Record<string, string>} */
const doing = {
  queued: "Waiting for other questions",
  followup: "Rewording the follow-up",
  plan: "Planning",
  retrieve: "Searching",
  shortlist: "Choosing passages",
  expand: "Writing further searches",
  rerank: "Reading and scoring the passages",
  note: "Taking notes",
  answer: "Answering",
  judge: "Checking against the source",
  rewrite: "Looking for what is missing",
  waiting: "Waiting for another Gloss process",
};

/** @param {Progress} event */
export function describe({ stage = "", subject = "", done = 0, total }) {
  const what = doing[stage] ?? `${stage.charAt(0).toUpperCase()}${stage.slice(1)} ${subject.split("/").pop()}`.trim();
  return total ? `${what}, ${Math.floor((100 * done) / total)}%` : `${what}…`;
}

// A reload leaves nothing that the last token saw.
onSubmit($("sign-in-form"), () => {
  localStorage.setItem(tokenKey, field("token").value.trim());
  location.reload();
});
$("sign-out").onclick = () => {
  localStorage.removeItem(tokenKey);
  location.reload();
};
