// What can be done with an answer: another figure, another chart, a download.

import { go } from "./address.js";
import { button, capitalized, el, menu } from "./dom.js";
import { ask } from "./engine.js";
import { bytesOf, save } from "./files.js";
import { complain } from "./notice.js";
import { isServed, site } from "./site.js";

export const AT_LEAST = "at-least";

/** @param {Address} address @param {Question} question @param {string[]} shows */
export function gridTools(address, question, shows) {
  /** @param {string} format */
  const download = (format) =>
    ask("table", { ...question, format }).then((made) => save(made.name, bytesOf(made)), complain);
  const shown = menu(
    site.labels.show,
    shows.map((name) => [name, capitalized(name.replaceAll("_", " ") || "each outcome")]),
    (show) => go({ ...address, show }),
  );
  return el(
    "div",
    { class: "row" },
    shows.length > 1 && shown,
    button("CSV", () => download("csv"), { "aria-label": "Download CSV" }),
    isServed && button("PDF", () => download("pdf"), { "aria-label": "Download PDF" }),
  );
}

/** @param {Address} address */
export function chartTools(address) {
  /** @param {string} label @param {string} chart */
  const choice = (label, chart) =>
    button(label, () => go({ ...address, chart }, "chart"), {
      "aria-pressed": String(chart === (address.chart ?? "")),
    });
  return el(
    "div",
    { class: "segments chart-kinds", role: "group", "aria-label": "Chart" },
    choice("Each result", ""),
    choice(site.labels.at_least, AT_LEAST),
  );
}
