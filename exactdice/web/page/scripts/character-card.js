// One character on the Party screen: her traits, her wounds and the way to her rolls.

import { hashOf } from "./address.js";
import { editCharacter, isWound } from "./character-editor.js";
import { button, capitalized, el } from "./dom.js";
import { characterForms } from "./forms.js";
import { complain } from "./notice.js";
import { changeParty } from "./party.js";

/** @param {Form} form */
export function linkTo({ key, name, character, game }) {
  const label = `${name}: ${character?.name ?? game.title}`;
  return el("a", { href: hashOf({ q: [], form: key }), "aria-label": label }, name);
}

/** @param {NonNullable<Game["wound"]>} wound @param {string} name */
function woundControl({ key, states, taps }, name) {
  const state = el("output", { "aria-label": `Wounds: ${name}` });
  const keys = Object.entries(taps).map(([label, by]) => {
    const tap = () => changeParty({ action: "wound", name, by }).catch(complain);
    const node = button(label, () => node.ariaDisabled !== "true" && tap(), {
      "aria-label": `${label}: ${name}`,
    });
    return { by, node };
  });
  return {
    node: el("div", { class: "row wounds" }, state, ...keys.map(({ node }) => node)),
    /** @param {number} wounds */
    set(wounds) {
      state.textContent = states[wounds] ?? `${capitalized(key)} ${wounds}`;
      state.classList.toggle("hurt", wounds > 0);
      for (const { by, node } of keys) node.ariaDisabled = String(by < 0 && wounds === 0);
    },
  };
}

/**
 * Its buttons last through a change, so that no quick tap falls between two drawings.
 * @param {Game} game @param {Character} character
 */
export function characterCard(game, character) {
  const { name } = character;
  const [traits, problem] = [el("ul"), el("p", { class: "problem" })];
  const links = el("div", { class: "chips" });
  const wounds = game.wound && woundControl(game.wound, name);
  const edit = button("Edit", () => editCharacter(game, character), {
    class: "plain",
    "aria-label": `Edit ${name}`,
  });
  const node = el(
    "article",
    { class: "character" },
    el("div", { class: "row" }, el("h3", {}, name), edit),
    traits,
    problem,
    wounds?.node,
    links,
  );
  return {
    node,
    name,
    /** @param {Character} now */
    set(now) {
      character = now;
      const listed = Object.entries(now.traits)
        .filter(([trait]) => !isWound(game, now, trait))
        .map(([trait, level]) => el("li", {}, `${trait} `, el("b", {}, String(level))));
      traits.replaceChildren(...listed);
      const forms = characterForms(game, now);
      if (forms.length !== links.children.length) links.replaceChildren(...forms.map(linkTo));
      problem.textContent = now.problem ?? "";
      problem.hidden = !now.problem;
      wounds?.set(now.wounds ?? 0);
      if (wounds) wounds.node.hidden = now.wounds === undefined;
    },
  };
}
