// A sheet over the page, which Back, Escape or a tap beside it closes.

import { el } from "./dom.js";
import { catchBack } from "./history.js";

/** @param {string} title @param {import("./dom.js").Child[]} content */
export function openDialog(title, ...content) {
  const sheet = el("div", {}, el("h2", { tabindex: -1, autofocus: true }, title), ...content);
  const dialog = el("dialog", { "aria-label": title }, sheet);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", ({ target }) => {
    // A stray tap must not throw away what is being typed.
    if (target === dialog && !sheet.querySelector("form")) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  catchBack();
  return dialog;
}

/**
 * Back, Escape and leaving the page then ask first.
 * @param {HTMLDialogElement} dialog
 * @param {() => boolean} hasEdits
 */
export function guardEdits(dialog, hasEdits) {
  dialog.addEventListener("cancel", (event) => {
    if (event.cancelable && hasEdits() && !confirm("Drop your changes?")) event.preventDefault();
  });
  const open = new AbortController();
  addEventListener("beforeunload", (event) => hasEdits() && event.preventDefault(), {
    signal: open.signal,
  });
  dialog.addEventListener("close", () => open.abort());
}
