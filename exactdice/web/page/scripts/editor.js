// A sheet that changes one of the party's characters or rules.

import { openDialog } from "./dialog.js";
import { button, el } from "./dom.js";
import { complain, messageOf, notify } from "./notice.js";
import { changeParty, undo } from "./party.js";

/**
 * Back, Escape and leaving the page ask before edits are dropped.
 * @param {Entry} entry One with no name is new, and its first field has the focus.
 * @param {{ hasEdits(): boolean, change(now: Party): Change, saved?(): void }} edits
 * @param {Node[]} fields
 */
export function openEditor({ table, name }, { hasEdits, change, saved }, ...fields) {
  const problem = el("p", { class: "problem", role: "alert" });

  /** @param {Parameters<typeof changeParty>[0]} edit @param {() => void} [done] */
  async function apply(edit, done) {
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await changeParty(edit);
      dialog.close();
      done?.();
    } catch (error) {
      problem.textContent = messageOf(error);
    }
    form.ariaBusy = "false";
  }

  function remove() {
    const back = () => undo().then(() => notify(`${name} is back.`), complain);
    const removed = () => notify(`${name} is removed.`, button("Undo", back));
    if (confirm(`Remove ${name}?`)) apply({ action: "remove", table, name }, removed);
  }

  const actions = el(
    "div",
    { class: "row" },
    name !== "" && button("Remove", remove, { class: "danger" }),
    button("Cancel", () => dialog.close()),
    el("button", { class: "primary" }, "Save"),
  );
  const form = el("form", {}, ...fields, el("footer", {}, problem, actions));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    apply(change, saved);
  });
  const dialog = openDialog(name ? `Edit ${name}` : `New ${table}`, form);
  const open = new AbortController();
  dialog.addEventListener("close", () => open.abort());
  dialog.addEventListener("cancel", (event) => {
    if (event.cancelable && hasEdits() && !confirm("Drop your changes?")) event.preventDefault();
  });
  addEventListener("beforeunload", (event) => hasEdits() && event.preventDefault(), {
    signal: open.signal,
  });
  if (!name) form.querySelector("input")?.focus();
}
