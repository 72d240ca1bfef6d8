// The address holds the question, so that a link and Back need nothing else.

import { hash, write } from "./history.js";

const KEYS = /** @type {const} */ ([
  "view",
  "form",
  "deck",
  "dialect",
  "show",
  "want",
  "chart",
  "with",
]);

/** @type {(address: Address) => void} */
let listener = () => {};
let lastControl = "";

/** @param {string} text */
function decoded(text) {
  // A plus is a plus, as in "1d6+1", unless a form's encoder plainly wrote it for a space.
  const fromForm = !text.includes("%20") && /%2B|(^|\+)(?!df\+)[a-z]{2,}\+/i.test(text);
  const plain = fromForm ? text.replaceAll("+", " ") : text;
  return plain.replace(
    /(%[0-9a-f]{2})+/gi,
    (run) => new URLSearchParams(`x=${run}`).get("x") ?? "",
  );
}

/** @param {string} text It begins with "#". */
function parsed(text) {
  /** @type {Address} */
  const address = { q: [] };
  for (const pair of text.slice(1).split("&")) {
    const [name, ...rest] = pair.split("=");
    const [key, value] = [KEYS.find((known) => known === name), decoded(rest.join("="))];
    if (name === "q") address.q.push(value);
    else if (key) address[key] = value;
  }
  return address;
}

export function current() {
  return parsed(hash());
}

/** @param {Address} address */
export function hashOf(address) {
  /** @param {string} name @param {string | undefined} value */
  const pair = (name, value) => (value ? [`${name}=${encodeURIComponent(value)}`] : []);
  const queries = address.q.flatMap((query) => pair("q", query));
  return `#${[...queries, ...KEYS.flatMap((key) => pair(key, address[key]))].join("&")}`;
}

/**
 * A run of changes to one control is one step of Back.
 * @param {Address} address
 * @param {string} control
 */
export function go(address, control = "") {
  const next = hashOf(address);
  write(next, next !== hash() && !(control && control === lastControl));
  lastControl = control;
  listener(address);
}

/** @param {Address} address */
export function replace(address) {
  write(hashOf(address), false);
}

/** @param {(address: Address) => void} show */
export function follow(show) {
  listener = show;
  addEventListener("hashchange", () => {
    lastControl = "";
    show(current());
  });
  // The page's own links share the one way into the browser's history.
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(parsed(link.getAttribute("href") ?? ""));
  });
  show(current());
}
