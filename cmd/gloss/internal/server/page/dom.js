// Elements are only ever made here, from nodes and strings, so no text can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties or a class
 * @param {Child[]} children
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.map((child) => child || ""));
}

/** @param {string} id */
export const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ ($(id));

/** @param {HTMLElement} form @param {() => void} submit */
export function onSubmit(form, submit) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
}

/** @param {unknown} error */
export function failure(error) {
  if (error instanceof DOMException && error.name === "AbortError") return h("p", "faint stopped", "Stopped.");
  const message =
    error instanceof TypeError ? "The server cannot be reached. Is gloss serve running?" : /** @type {Error} */ (error).message;
  return h("p", { className: "error", role: "alert" }, message);
}

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} path */
export const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * Swaps a form's button for its stop button while some work runs.
 * @param {string} name the button's id
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
export async function stoppable(name, work) {
  const [start, stop, controller] = [$(name), $(`${name}-stop`), new AbortController()];
  if (start.hidden) return;
  [start.hidden, stop.hidden, stop.onclick] = [true, false, () => controller.abort()];
  try {
    await work(controller.signal);
  } finally {
    [start.hidden, stop.hidden] = [false, true];
  }
}
