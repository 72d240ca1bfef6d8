// Each game's rules and words, with examples that a tap asks.

import { hashOf } from "./address.js";
import { openDialog } from "./dialog.js";
import { el } from "./dom.js";
import { site } from "./site.js";

/** @param {Guide["sections"][number]["rules"][number]} rule */
function drawRule({ source, text, example }) {
  const parts = text.split("`").map((part, at) => (at % 2 ? el("code", {}, part) : part));
  const href = hashOf({ q: [example], view: "type" });
  return el(
    "div",
    { class: "rule" },
    el("p", {}, source !== "" && el("i", {}, `${source}. `), ...parts),
    example !== "" && el("a", { href }, example),
  );
}

export function openGuide() {
  const parts = site.guides.flatMap(({ title, sections }) => [
    el("h3", {}, title),
    ...sections.map(({ name, rules }) =>
      el("details", {}, el("summary", {}, name), ...rules.map(drawRule)),
    ),
  ]);
  const dialog = openDialog("Guide", ...parts);
  dialog.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement) dialog.close();
  });
}
