// A sheet over the page, which Back, Escape or a tap beside it closes.

import { button, el } from "./dom.js";
import { catchBack } from "./history.js";

/** @param {string} title @param {import("./dom.js").Child[]} content */
export function openDialog(title, ...content) {
  const sheet = el("div", {}, el("h2", { tabindex: -1, autofocus: true }, title), ...content);
  const dialog = el("dialog", { "aria-label": title }, sheet);
  dialog.addEventListener("close", () => dialog.remove());
  // A form has its own buttons, and a stray tap must not throw away what is typed in it.
  if (!sheet.querySelector("form")) {
    sheet.append(
      el(
        "footer",
        {},
        button("Close", () => dialog.close()),
      ),
    );
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  }
  document.body.append(dialog);
  dialog.showModal();
  catchBack();
  return dialog;
}
