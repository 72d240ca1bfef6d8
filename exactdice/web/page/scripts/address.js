// The address holds the question, so that a link and Back need nothing else.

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

/** @returns {Address} */
export function current() {
  /** @type {Address} */
  const address = { q: [] };
  for (const pair of location.hash.slice(1).split("&")) {
    const [name, ...rest] = pair.split("=");
    const [key, value] = [KEYS.find((known) => known === name), decoded(rest.join("="))];
    if (name === "q") address.q.push(value);
    else if (key) address[key] = value;
  }
  return address;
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
  const hash = hashOf(address);
  if (hash === location.hash || (control && control === lastControl)) replace(address);
  else history.pushState(null, "", hash);
  lastControl = control;
  listener(address);
}

/** @param {Address} address */
export function replace(address) {
  history.replaceState(null, "", hashOf(address));
}

/** @param {(address: Address) => void} show */
export function follow(show) {
  listener = show;
  addEventListener("hashchange", () => {
    lastControl = "";
    show(current());
  });
  show(current());
}
