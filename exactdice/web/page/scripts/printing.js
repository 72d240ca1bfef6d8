// Printing another document in place of the page. A browser prints only what shows of a frame.

import { el, fill } from "./dom.js";

const ONLY_PAPER = "body > :not(.paper) { display: none }";
const paper = document.body.appendChild(el("div", { class: "paper" }));

/** @param {Document | null} other With null, the page prints itself again. */
export function printInstead(other) {
  for (const own of document.querySelectorAll("link[rel=stylesheet]")) {
    own.setAttribute("media", other ? "screen" : "all");
  }
  if (!other) return fill(paper);
  const rules = [...other.querySelectorAll("style")].map((style) => style.textContent);
  const style = el("style", { media: "print" }, ...rules, ONLY_PAPER);
  return fill(paper, style, ...document.importNode(other.body, true).children);
}
