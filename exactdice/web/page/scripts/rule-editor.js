// Naming a rule, and changing or removing one that is kept.

import { el, VERBATIM } from "./dom.js";
import { openEditor } from "./editor.js";
import { queryBox } from "./query-box.js";

const table = "rule";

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
  name.required = roll.area.required = true;
  roll.set(rule.roll);

  /** @returns {Rule} */
  const edited = () => ({
    name: name.value.trim(),
    title: title.value.trim(),
    takes: takes.value.split(/[\s,]+/).filter(Boolean),
    roll: roll.area.value,
  });

  /** @returns {Change} */
  function change() {
    const now = edited();
    const keys = {
      title: now.title || null,
      takes: now.takes.length ? now.takes : null,
      roll: now.roll,
    };
    return rule.name
      ? { action: "edit", table, name: rule.name, rename: now.name, keys }
      : { action: "put", table, name: now.name, keys };
  }

  const opened = JSON.stringify(edited());
  openEditor(
    { table, name: rule.name },
    { change, hasEdits: () => JSON.stringify(edited()) !== opened, saved: () => kept(edited()) },
    entry("Name", "the word that calls it", name),
    entry("Roll", 'with no "vs", since each query gives its own', roll.node),
    entry("Takes", "the names of any numbers that it is given", takes),
    entry("Title", "a heading, if you like", title),
  );
}
