// The list of kept rules, from which one is found, called or edited.

import { openDialog } from "./dialog.js";
import { button, el, fill, VERBATIM } from "./dom.js";
import { party } from "./party.js";
import { editRule } from "./rule-editor.js";

const FEW = 3;

/** A query that gives each of its numbers a first value. @param {Rule} rule */
export function callOf({ name, takes }) {
  return [name, ...takes.map((word) => `${word}=1`)].join(" ");
}

/** @param {(rule: Rule, box: number) => void} call Told which box the rule is to go in. */
export function openRules(call) {
  const { rules, fault } = party();
  const search = el("input", {
    ...VERBATIM,
    type: "search",
    placeholder: "Find a rule",
    "aria-label": "Find a rule",
  });
  const list = el("div", { class: "characters" });

  /** @param {Rule} rule */
  function card(rule) {
    /** @param {string} label @param {() => void} act */
    const action = (label, act) =>
      button(label, () => {
        dialog.addEventListener("close", act);
        dialog.close();
      });
    return el(
      "article",
      { class: "kept", "aria-label": rule.name },
      el("p", {}, el("b", {}, rule.name), " ", el("code", {}, rule.takes.join(", "))),
      rule.title !== "" && el("p", {}, rule.title),
      el("pre", {}, rule.roll.trim()),
      el(
        "div",
        { class: "row spread" },
        action("Ask", () => call(rule, 0)),
        action("Compare", () => call(rule, 1)),
        action("Edit", () => editRule(rule)),
      ),
    );
  }

  function draw() {
    const sought = search.value.trim().toLowerCase();
    const found = rules.filter(({ name, title, roll }) =>
      `${name} ${title} ${roll}`.toLowerCase().includes(sought),
    );
    const none = rules.length
      ? "No rule has those words."
      : 'None yet. Type a roll, and tap "Keep".';
    fill(list, ...found.map(card), !found.length && el("p", { class: "prompt" }, fault ?? none));
  }

  search.addEventListener("input", draw);
  draw();
  const where = el(
    "p",
    { class: "prompt" },
    'Rules are kept with the party, and saved in its file under "Party".',
  );
  const dialog = openDialog("Your rules", rules.length > FEW && search, list, where);
}
