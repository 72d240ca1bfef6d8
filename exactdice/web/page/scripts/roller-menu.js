// Choosing the roller whose notation is read.

import { capitalized, menu } from "./dom.js";
import { site } from "./site.js";

/** @param {(dialect: string) => unknown} chosen */
export function rollerMenu(chosen) {
  const label = site.labels.dialect;
  const options = ["", ...site.dialects].map((name) => [
    name,
    `${label}: ${capitalized(name || "none")}`,
  ]);
  return menu(label, options, chosen);
}
