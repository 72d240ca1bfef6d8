// The fractions behind rounded figures.

import { openDialog } from "./dialog.js";
import { el } from "./dom.js";

/** @param {{ name: string, text: string, exact: string }[]} figures */
export function showExact(figures) {
  const entries = figures.flatMap(({ name, text, exact }) => [
    el("dt", {}, `${name}: ${text}`),
    el("dd", {}, exact),
  ]);
  openDialog("Exactly", el("dl", { class: "exact" }, ...entries));
}
