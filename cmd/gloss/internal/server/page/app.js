// The frame: views, keys and the theme.
import "./ask.js";
import "./search.js";
import "./verify.js";
import { $, failure, fill } from "./dom.js";
import { poll, refreshLibrary } from "./library.js";
import { closeSource } from "./source.js";

const links = [...document.querySelectorAll("nav a")].map((link) => /** @type {HTMLAnchorElement} */ (link));

/** @param {string} selector */
const inView = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(`main > section:not([hidden]) ${selector}`));

function showView() {
  const chosen = links.find((link) => link.hash === location.hash) ?? links[0];
  closeSource();
  for (const link of links) {
    $(`view-${link.hash.slice(1)}`).hidden = link !== chosen;
    link.ariaCurrent = link === chosen ? "page" : null;
  }
  inView("[data-first]")?.focus();
}

addEventListener("hashchange", showView);
addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.isComposing) return;
  if (event.key === "Escape" && !closeSource()) inView("[id$=-stop]")?.click();
  if (event.key === "/" && !typing) {
    event.preventDefault();
    inView("[data-first]")?.focus();
  }
});

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("gloss-theme") ?? "";
$("theme").onclick = () => {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  localStorage.setItem("gloss-theme", root.dataset.theme);
};

showView();
refreshLibrary().then(poll, (error) => fill($("holdings"), failure(error)));
