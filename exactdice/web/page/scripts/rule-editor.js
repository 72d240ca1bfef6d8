// Naming a rule, and changing or removing one that is kept.

import { guardEdits, openDialog } from "./dialog.js";
import { button, el, VERBATIM } from "./dom.js";
import { complain, messageOf, notify } from "./notice.js";
import { changeParty, undo } from "./party.js";
import { queryBox } from "./query-box.js";

/** @param {string} label @param {string} hint @param {HTMLElement} control */
const entry = (label, hint, control) => el("div", { class: "entry" }, `${label}: ${hint}`, control);

/** @param {string} label @param {string} value @param {string} placeholder */
const line = (label, value, placeholder) =>
  el("input", { ...VERBATIM, value, placeholder, "aria-label": label });

/**
 * @param {Rule} rule One with no name is new.
 * @param {(rule: Rule) => void} kept
 */
export function editRule(rule, kept = () => {}) {
  const name = line("Name", rule.name, "ember");
  const takes = line("Takes", rule.takes.join(", "), "skill, heat");
  const title = line("Title", rule.title, "Ember test");
  const roll = queryBox("Roll", () => {}, { lines: true, placeholder: "2d6 + skill - heat" });
  const problem = el("p", { class: "problem", role: "alert" });
  name.required = roll.area.required = true;
  roll.set(rule.roll);

  /** @returns {Rule} */
  const edited = () => ({
    name: name.value.trim(),
    title: title.value.trim(),
    takes: takes.value.split(/[\s,]+/).filter(Boolean),
    roll: roll.area.value,
  });

  /** @param {Change} change @param {() => void} done */
  async function apply(change, done) {
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await changeParty(change);
      dialog.close();
      done();
    } catch (error) {
      problem.textContent = messageOf(error);
    }
    form.ariaBusy = "false";
  }

  function save() {
    const now = edited();
    const keys = {
      title: now.title || null,
      takes: now.takes.length ? now.takes : null,
      roll: now.roll,
    };
    /** @type {Change} */
    const change = rule.name
      ? { action: "edit", table: "rule", name: rule.name, rename: now.name, keys }
      : { action: "put", table: "rule", name: now.name, keys };
    apply(change, () => kept(now));
  }

  function remove() {
    const back = () => undo().then(() => notify(`${rule.name} is back.`), complain);
    apply({ action: "remove", table: "rule", name: rule.name }, () =>
      notify(`${rule.name} is removed.`, button("Undo", back)),
    );
  }

  const actions = el(
    "div",
    { class: "row" },
    rule.name !== "" && button("Remove", remove, { class: "danger" }),
    button("Cancel", () => dialog.close()),
    el("button", { class: "primary" }, "Save"),
  );
  const form = el(
    "form",
    {},
    entry("Name", "the word that calls it", name),
    entry("Roll", 'with no "vs", since each query gives its own', roll.node),
    entry("Takes", "the names of any numbers that it is given", takes),
    entry("Title", "a heading, if you like", title),
    el("footer", {}, problem, actions),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save();
  });
  const dialog = openDialog(rule.name ? `Edit ${rule.name}` : "Keep a rule", form);
  const opened = JSON.stringify(edited());
  guardEdits(dialog, () => JSON.stringify(edited()) !== opened);
  if (!rule.name) name.focus();
}
